import type { Node } from 'oxc-parser';
import type { Import } from '../../model/facts.ts';
import type { ParsedFile, Visitor } from '../../model/rule.ts';
import { membersOfModule, membersOfPromise } from './module-members.ts';
import { ownersOf } from './references.ts';
import { dottedName, isFunction, textOf } from './syntax.ts';
import type { TopLevel } from './top-level.ts';

const LOADS = /^(require\.resolve|import\.meta\.resolve|(vi|vitest|jest)\.(import|require)(Actual|Mock))$/;
const MOCKS = /^(vi|vitest|jest|mock)\.(mock|doMock|unmock|doUnmock|unstable_mockModule|module)$/;
const DOC_IMPORT_TAG = /@import\s+([^'"@]*?)\s+from\s+['"]([^'"\n]+)['"]/g;
const DOC_IMPORT_CALL = /[{|<(,\s]import\(\s*['"]([^'"\n]+)['"]\s*\)(?:\.([\w$]+))?/g;
const DIRECTIVE = /^\/\s*<reference\s+(path|types)\s*=\s*['"]([^'"]+)['"]|@jsxImportSource\s+(\S+)/;

type Found = Pick<Import, 'specifier' | 'kind'> & { names: string[] };

/** `require('x')` or a mock of `x`, which are read as imports and so name nothing more. */
export function isImportCall(node: Node): boolean {
  const callee = node.type === 'CallExpression' ? dottedName(node.callee) : '';
  return callee === 'require' || (callee !== '' && MOCKS.test(callee));
}

/** Imports that comments make: JSDoc types, triple-slash references and the JSX pragma. */
function importsInComment(value: string, readsDocs: boolean): Found[] {
  const [, kind, reference, jsxSource] = DIRECTIVE.exec(value) ?? [];
  if (kind === 'path') return [{ specifier: `./${reference}`, kind: 'type', names: ['*'] }];
  if (reference ?? jsxSource) return [{ specifier: (reference ?? jsxSource)!, kind: 'mention', names: ['*'] }];
  if (!readsDocs || !value.startsWith('*') || !value.includes('import') || value.includes('@example')) return [];
  const tags = [...value.matchAll(DOC_IMPORT_TAG)].map(([, clause = '', specifier = '']): Found => {
    const listed = /^\{([^}]*)\}$/.exec(clause)?.[1]?.split(',');
    const names = listed?.flatMap((part) => /[\w$]+/.exec(part)?.[0] ?? []) ?? ['*'];
    return { specifier, kind: 'type', names };
  });
  const calls = [...value.matchAll(DOC_IMPORT_CALL)].map(([, specifier = '', name = '*']): Found => ({
    specifier,
    kind: 'type',
    names: [name],
  }));
  return [...tags, ...calls];
}

/** Adds to `imports` those that are not statements: `import()`, `require()`, mocks and imported types. */
export function collectInlineImports(context: ParsedFile, top: TopLevel, imports: Import[]): Visitor {
  const { ancestors, position, text } = context;

  function add(start: number, { specifier, kind, names }: Found, extra: Partial<Import> = {}): void {
    const place = position(start);
    const typeOnly = kind === 'type' && { typeOnly: true };
    imports.push({
      specifier,
      kind,
      names: names.map((name) => ({ name, ...typeOnly, ...place })),
      ...typeOnly,
      ...extra,
      ...place,
    });
  }

  function addInCode(node: Node, source: Node | undefined, kind: Import['kind'], names = ['*']): void {
    const specifier = textOf(source);
    if (specifier === undefined) return;
    const owners = ownersOf(top, ancestors);
    const optional = ancestors.some(({ type }) => type === 'TryStatement');
    add(
      node.start,
      { specifier, kind, names },
      { ...(owners?.length === 1 && { within: owners[0]!.name }), ...(optional && { optional }) },
    );
  }

  for (const comment of context.comments) {
    for (const found of importsInComment(comment.value, /\.[cm]?jsx?$|\.(vue|svelte)$/.test(context.file)))
      add(comment.start, found, { optional: true });
  }

  return {
    ImportExpression(node) {
      const parent = ancestors.at(-1)!;
      if (parent.type === 'CallExpression' && MOCKS.test(dottedName(parent.callee)))
        return addInCode(node, node.source, 'mention', []);
      addInCode(node, node.source, 'lazy', membersOfPromise(ancestors, text));
    },
    CallExpression(node) {
      if (textOf(node.arguments[0]) === undefined) return;
      const callee = dottedName(node.callee);
      if (callee === 'require') {
        addInCode(
          node,
          node.arguments[0],
          ancestors.some(isFunction) ? 'lazy' : 'require',
          membersOfModule(node, ancestors, text),
        );
      } else if (LOADS.test(callee)) addInCode(node, node.arguments[0], 'mention');
      else if (MOCKS.test(callee)) addInCode(node, node.arguments[0], 'mention', []);
    },
    TSImportType(node) {
      let first = node.qualifier;
      while (first?.type === 'TSQualifiedName') first = first.left;
      addInCode(node, node.source, 'type', first ? [first.name] : undefined);
    },
    // Inside `declare module`, these are not at the top level.
    'ImportDeclaration:exit': (node) => void (ancestors.length > 1 && addInCode(node, node.source, 'type')),
    ExportAllDeclaration: (node) => void (ancestors.length > 1 && addInCode(node, node.source, 'type')),
    ExportNamedDeclaration: (node) => void (ancestors.length > 1 && addInCode(node, node.source ?? undefined, 'type')),
  };
}
