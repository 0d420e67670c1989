import type { DuplicateSettings } from '../../config/duplicates.ts';
import type { Role } from '../../model/facts.ts';
import type { Diagnostic } from '../../model/finding.ts';
import { splitComponent } from '../../workspace/facts/component.ts';
import { roleByContent } from '../../workspace/roles.ts';
import { candidatePairs } from './candidates.ts';
import { findFamilies, type Family } from './families.ts';
import { findLeads, type Source } from './jscpd.ts';
import { selectFamilies } from './select.ts';

export interface Comparison {
  texts: Map<string, string>;
  roles: Role[];
  settings: DuplicateSettings;
}

export interface Copies {
  families: Family[];
  diagnostics: Diagnostic[];
}

/** jscpd passes over a larger file without a word. */
const MAX_SIZE = 1_000_000;
/** Far below the depth at which the parser's process dies. */
const MAX_DEPTH = 1000;

/** What TypeScript and Babel leave in their output, which carries no header. */
const COMPILED = /^Object\.defineProperty\(exports, "__esModule"|^\/\/# sourceMappingURL=/m;

/** A file that its header gives up on is left as it is until it goes. */
const DEPRECATED = /^\s*\/\*(?:(?!\*\/)[^]){0,1000}@deprecated/;

/** Counts brackets, strings and comments included, which is close enough. */
function isTooDeep(code: string): boolean {
  let depth = 0;
  for (const bracket of code.replace(/[^()[\]{}]+/g, '')) {
    depth += '([{'.includes(bracket) ? 1 : -1;
    if (depth > MAX_DEPTH) return true;
  }
  return false;
}

function whySkipped(code: string): string | undefined {
  if (code.length > MAX_SIZE) return 'it is larger than 1 MB';
  if (code.includes('\0')) return 'it is not UTF-8 text';
  return isTooDeep(code) ? `it nests more than ${MAX_DEPTH} levels deep` : undefined;
}

/** The whole search, from texts to families. It blocks, so it runs in a child process. */
export function compareTexts({ texts, roles, settings }: Comparison): Copies {
  const sources: Source[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const [file, text] of texts) {
    if (!roles.includes(roleByContent(file, text)) || COMPILED.test(text) || DEPRECATED.test(text)) continue;
    const code = /\.(vue|svelte|astro)$/.test(file) ? splitComponent(file, text).script : text;
    const reason = whySkipped(code);
    if (reason) diagnostics.push({ file, message: `Not searched for duplicates: ${reason}.` });
    else sources.push({ file, text, code });
  }
  return { families: selectFamilies(findFamilies(candidatePairs(findLeads(sources)), settings)), diagnostics };
}
