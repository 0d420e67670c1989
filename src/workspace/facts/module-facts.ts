import type { ClassFacts, CodeFacts, Links, Mention, Size } from '../../model/facts.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';
import { collectMentions } from './code-mentions.ts';
import { readCommonJsExports } from './common-js.ts';
import { namesInMarkup } from './component.ts';
import { collectInlineImports } from './inline-imports.ts';
import { collectMembers } from './members.ts';
import { collectPackageWords } from './package-words.ts';
import { collectReferences } from './references.ts';
import { measureSize } from './size.ts';
import { staticImports } from './static-links.ts';
import { mentionsInText } from './text-mentions.ts';
import { readTopLevel } from './top-level.ts';

const COMMON_JS = /\bmodule\.exports\b|(^|[^.\w])exports(\.\w+|\[[^\]\n]+\])\s*=[^=]|^export\s*=/m;
const RUN_AS_PROGRAM = /^\uFEFF?#!|\brequire\.main\s*===?|\bimport\.meta\.main\b/;
const READS_ARGUMENTS = /\b(process|Bun)\.argv\b|\bDeno\.args\b/;

export interface ModuleReader {
  /** To join the file's one walk. */
  visitors: Visitor[];
  finish(): { links: Links; code: CodeFacts; mentions: Mention[] };
}

/** Gathers what the import graph needs from a parsed file and, if `whole`, what dead code and the score need too. */
export function readModule(context: ParsedFile, markup: string | undefined, whole: boolean): ModuleReader {
  const { text, program } = context;
  const imports = staticImports(program, context.position);
  const top = readTopLevel(context, imports);
  const references = collectReferences(context, top, imports);
  const isModule = program.body.some(({ type }) => /^(Import|Export)\w*Declaration$/.test(type));
  const members = { classes: [] as ClassFacts[], words: new Set(namesInMarkup(markup ?? '').map(({ name }) => name)) };
  const mentions = new Map<string, Mention>();
  const packageWords = new Set<string>();
  const size: Size = { lines: 0, parts: [] };
  const visitors = [
    references.visitor,
    collectInlineImports(context, top, imports),
    ...(whole
      ? [
          collectMentions(context, mentions),
          collectPackageWords(context, packageWords),
          collectMembers(context, top, members),
          measureSize(context, size),
        ]
      : []),
  ];

  function finish(): ReturnType<ModuleReader['finish']> {
    const uses = references.finish(markup);
    const declarations = [...top.declarations.values()];
    const commonJs = top.exports.length === 0 && COMMON_JS.test(text);
    const hasBareImport = imports.some(({ kind, names }) => kind === 'static' && names.length === 0);
    // In TypeScript, what a file with no import or export declares is global.
    const declaresGlobals = !isModule && !commonJs && declarations.length > 0 && /\.tsx?$/.test(context.file);
    // What a test or a script declares for itself is not ours to judge.
    const isSelfContained = context.role !== 'source' && top.exports.length === 0;
    const code: CodeFacts = {
      declarations,
      uses,
      runsCode: top.runsCode && !commonJs,
      effects: top.runsCode || hasBareImport || declarations.some(({ effects }) => effects),
      opaque: markup !== undefined || commonJs || !isModule || isSelfContained || /\beval\(/.test(text),
      ambient: top.ambient || declaresGlobals,
      program: RUN_AS_PROGRAM.test(text) || (top.runsCode && READS_ARGUMENTS.test(text)),
      classes: members.classes,
      commonJsExports: commonJs && whole ? readCommonJsExports(context) : undefined,
      words: [...members.words].join(' '),
      packageWords: [...packageWords].join(' '),
      size,
    };
    return {
      links: { imports, exports: top.exports },
      code,
      mentions: [...mentions.values(), ...mentionsInText(markup ?? '')],
    };
  }

  return { visitors, finish };
}
