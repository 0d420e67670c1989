import type { Node } from 'oxc-parser';
import type { Mention } from '../../model/facts.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';
import { isImportCall } from './inline-imports.ts';
import { dottedName, keyName, textOf } from './syntax.ts';
import { CODE_FILE_NAME, pathsInText, SELECTING_KEY } from './text-mentions.ts';

const HERE = /^(__dirname|_?_?dirname|import\.meta\.(dirname|dir)|here|currentDir)$/i;
const JOINS = /^(path\.|upath\.|posix\.|path\.posix\.)?(join|resolve)$/;
const LISTS = /(^|\.)(glob|globSync|globby|globbySync|fg|sync|readdir|readdirSync)$/;
const LOADS = /^(import\.meta\.glob\w*|require\.context|require(All|Dir\w*)|autoload)$/;
const READS = /^(fs|fsp|path|upath)\.|(Sync|^(join|resolve|readFile|writeFile|stat|access|mkdir|rm|copy|cp))$/;
const SELF = '<this file>';
const MAX_PATH_LENGTH = 300;

/** A path expression as a glob: what is computed becomes `*`, and this file's own folder `.`. */
function patternOf(node: Node, constants: ReadonlyMap<string, Node>, depth = 0): string {
  const part = (inner: Node): string => (depth > 12 ? '*' : patternOf(inner, constants, depth + 1));
  const text = textOf(node);
  if (text !== undefined) return text;
  if (node.type === 'TemplateLiteral') {
    return node.quasis
      .map(({ value }, index) => (index > 0 ? part(node.expressions[index - 1]!) : '') + value.raw)
      .join('');
  }
  if (node.type === 'BinaryExpression' && node.operator === '+') return part(node.left) + part(node.right);
  if (HERE.test(dottedName(node))) return '.';
  if (/^(__filename|import\.meta\.(url|filename))$/.test(dottedName(node))) return SELF;
  if (node.type === 'Identifier') return constants.has(node.name) ? part(constants.get(node.name)!) : '*';
  if (node.type === 'MemberExpression' && /^(href|pathname)$/.test(keyName(node.property) ?? ''))
    return part(node.object);
  if ((node.type !== 'CallExpression' && node.type !== 'NewExpression') || !node.arguments[0]) return '*';
  const callee = dottedName(node.callee);
  if (JOINS.test(callee)) return node.arguments.map(part).join('/');
  if (/(^|\.)dirname$/.test(callee)) return part(node.arguments[0]) === SELF ? '.' : '*';
  return /(^|\.)(URL|fileURLToPath|pathToFileURL)$/.test(callee) ? part(node.arguments[0]) : '*';
}

/** A string given to `loadModels(…)` or as `{ directory: … }`. */
function isForLoading(parent: Node): boolean {
  if (parent.type === 'Property') return /(dir|directory|folder)$/i.test(keyName(parent.key) ?? '');
  return parent.type === 'CallExpression' && /load|require|import|discover/i.test(dottedName(parent.callee));
}

/** Collects the strings and expressions that may name a file: worker paths, computed imports, globs, commands. */
export function collectMentions({ ancestors, role }: ParsedFile, mentions: Map<string, Mention>): Visitor {
  const constants = new Map<string, Node>();

  function add(written: string, kind: Mention['kind']): void {
    const path = written.replace(/\*\*(?!\/|$)|(?<=[^/])\*\*/g, '*');
    if (path.length > MAX_PATH_LENGTH || (kind !== 'loading' && !/[\w.]/.test(path))) return;
    mentions.set(`${kind} ${path}`, { path, kind });
  }

  /** Under keys such as `exclude` and `alias`, a folder or glob selects files without loading them. */
  const isSelector = (): boolean =>
    ancestors.some((node) => node.type === 'Property' && SELECTING_KEY.test(keyName(node.key) ?? ''));

  function kindOf(text: string, parent: Node): Mention['kind'] {
    if (
      role === 'test' ||
      isSelector() ||
      (CODE_FILE_NAME.test(text) && !text.includes('*')) ||
      /^\*\/[^*]*$/.test(text)
    )
      return 'file';
    return text.includes('*') || role === 'config' || isForLoading(parent) ? 'listing' : 'reading';
  }

  function onText(text: string): void {
    const parent = ancestors.at(-1)!;
    if (text.length < 3 || 'source' in parent || isImportCall(parent)) return;
    // Tests are full of made-up paths, so only those that name code are kept.
    if (/\s/.test(text)) {
      if (text.length <= MAX_PATH_LENGTH && CODE_FILE_NAME.test(text))
        for (const path of pathsInText(text)) if (CODE_FILE_NAME.test(path)) add(path, 'file');
    } else if (CODE_FILE_NAME.test(text) || (role !== 'test' && /^[.<@~*\w][^:]*\//.test(text))) {
      add(text, kindOf(text, parent));
    } else if (role !== 'test' && /^[\w-]+$/.test(text) && isForLoading(parent)) add(text, 'reading');
    else if (role === 'config' && /^[\w.-]+$/.test(text) && parent.type !== 'Property') add(text, 'file');
  }

  function onLoad(source: Node | undefined): void {
    if (source && textOf(source) === undefined) add(patternOf(source, constants), 'loading');
  }

  function onPath(node: Node): void {
    const parent = ancestors.at(-1)!;
    const path = patternOf(node, constants);
    const isHandedOn =
      parent.type === 'CallExpression'
        ? !READS.test(dottedName(parent.callee))
        : /^(Property|ArrayExpression)$/.test(parent.type);
    if (isSelector() || !/\w/.test(path)) add(path, 'file');
    else add(path, isHandedOn && role !== 'test' ? 'listing' : 'reading');
  }

  return {
    VariableDeclarator({ id, init }) {
      if (id.type === 'Identifier' && init) constants.set(id.name, init);
    },
    Literal: ({ value }) => void (typeof value === 'string' && onText(value)),
    TemplateLiteral(node) {
      const isPath =
        node.quasis.some(({ value }) => CODE_FILE_NAME.test(value.raw)) ||
        /^(\/[\w.-]+)+$/.test(node.quasis.at(-1)!.value.raw);
      if (isPath) onText(patternOf(node, constants));
    },
    BinaryExpression(node) {
      if (node.operator === '+' && CODE_FILE_NAME.test(textOf(node.right) ?? '')) onText(patternOf(node, constants));
    },
    ImportExpression: (node) => onLoad(node.source),
    NewExpression: (node) => void (dottedName(node.callee) === 'URL' && node.arguments.length > 1 && onPath(node)),
    CallExpression(node) {
      const [first] = node.arguments;
      const callee = first ? dottedName(node.callee) : '';
      if (!first || !callee) return;
      if (/(^|\.)(require|import|require\.resolve)$|^(importModule|jiti)$/.test(callee)) onLoad(first);
      else if (JOINS.test(callee)) onPath(node);
      else if (LISTS.test(callee) || LOADS.test(callee)) {
        const kind = LOADS.test(callee) ? 'loading' : 'reading';
        for (const item of first.type === 'ArrayExpression' ? first.elements : [first])
          if (item) add(patternOf(item, constants), kind);
      }
    },
  };
}
