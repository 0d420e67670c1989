import type { ParsedFile, Visitor } from '../../model/rule.ts';
import { dottedName, keyName } from './syntax.ts';

const PACKAGE = '(?:@[a-z\\d][\\w.-]*/)?[a-z][a-z\\d._-]*';
const STARTS = new RegExp(`^(${PACKAGE})(?:/[\\w./-]*)?(?: |$)`);
const WITHIN = new RegExp(
  `(?:node_modules/(?:\\.bin/)?|\\b(?:npx|bunx|exec|--import|--require|-r) (?:-\\S+ )*|\\bfrom ['"]|\\b(?:require|import)\\(['"])(${PACKAGE})`,
  'g',
);
const LOADS_BY_NAME =
  /require|resolve|import|load|exec|spawn|fork|engine|plugin|preset|target|client|dialect|driver|transport|adapter|parser|environment|^(set|use|\$)$/i;

/** Collects the strings that may load or run a package: `pino({ target: 'pino-pretty' })`, `exec('tsc -b')`. */
export function collectPackageWords({ ancestors, role }: ParsedFile, words: Set<string>): Visitor {
  function isLoaded(): boolean {
    const parent = ancestors.at(-1)!;
    const holder = parent.type === 'ArrayExpression' || parent.type === 'TemplateLiteral' ? ancestors.at(-2) : parent;
    // In tests, keys such as `target` hold made-up data.
    if (holder?.type === 'Property' && role === 'test') return false;
    if (holder?.type === 'Property') return LOADS_BY_NAME.test(keyName(holder.key) ?? '');
    if (holder?.type === 'TaggedTemplateExpression') return LOADS_BY_NAME.test(dottedName(holder.tag));
    return holder?.type === 'CallExpression' && LOADS_BY_NAME.test(dottedName(holder.callee).replace(/^.*\./, ''));
  }

  function onText(text: string): void {
    if (text.length > 2000) return;
    const name = STARTS.exec(text)?.[1];
    // A plain word such as "uuid" is seldom the package, unless something loads it.
    if (name && !words.has(name) && ((/[@-]/.test(name) && !text.includes(' ')) || isLoaded())) words.add(name);
    if (text.length > 8 && text.search(WITHIN) >= 0) for (const match of text.matchAll(WITHIN)) words.add(match[1]!);
  }

  return {
    Literal: ({ value }) => void (typeof value === 'string' && onText(value)),
    TemplateElement: ({ value }) => onText(value.raw),
  };
}
