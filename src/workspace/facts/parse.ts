import { parseSync, rawTransferSupported, type Comment, type ParserOptions, type Program } from 'oxc-parser';
import { splitComponent } from './component.ts';

export interface Parsed {
  program: Program;
  comments: Comment[];
  /** The part of a Vue, Svelte or Astro file that is not script. */
  markup?: string;
}

export class ParseFailure extends Error {
  override name = 'ParseFailure';
  offset = 0;
}

let rawTransfer = false;

/** Raw transfer is several times faster but slow to start, so it pays only for many files. */
export function expectManyFiles(): void {
  rawTransfer = rawTransferSupported();
}

function parseAs(file: string, code: string, lang: ParserOptions['lang']): ReturnType<typeof parseSync> {
  const options: ParserOptions = { lang, sourceType: 'unambiguous', astType: 'ts', preserveParens: false };
  try {
    return parseSync(file, code, { ...options, rawTransfer });
  } catch (error) {
    // It reserves gigabytes of address space, which a limit on virtual memory refuses.
    if (!rawTransfer || !/alloc/i.test(String(error))) throw error;
    rawTransfer = false;
    return parseSync(file, code, options);
  }
}

/** JavaScript is tried as TSX second, which takes most Flow annotations. */
function languagesOf(file: string): ParserOptions['lang'][] {
  if (/\.d\.([\w-]+\.)?[cm]?ts$/.test(file)) return ['dts'];
  if (/\.[cm]?ts$/.test(file)) return ['ts'];
  if (file.endsWith('.tsx')) return ['tsx'];
  return /\.[cm]?jsx?$/.test(file) ? ['jsx', 'tsx'] : ['ts', 'tsx'];
}

/** Parses a code file. Offsets in the result are offsets into `text`. */
export function parseCode(file: string, text: string): Parsed {
  const component = /\.(vue|svelte|astro)$/.test(file) ? splitComponent(file, text) : undefined;
  const code = (component?.script ?? text).replace(/^\uFEFF(?=#!)#!/, ' //');
  let failure: ParseFailure | undefined;
  for (const lang of languagesOf(file)) {
    const { program, comments, errors } = parseAs(file, code, lang);
    // After an error that it can recover from, the parser still gives the whole tree.
    if (errors.length === 0 || program.body.length > 0) return { program, comments, markup: component?.markup };
    failure ??= Object.assign(new ParseFailure(errors[0]!.message), { offset: errors[0]!.labels[0]?.start ?? 0 });
  }
  throw failure;
}
