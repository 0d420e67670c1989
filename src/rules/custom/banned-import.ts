import type { Node } from 'oxc-parser';
import type { HouseRule } from '../../config/house-rules.ts';
import type { HouseContext, Visitor } from '../../model/rule.ts';
import { dottedName, keyName, membersTaken, textOf } from '../../workspace/facts/syntax.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { folderOf, joinPath, withoutCodeExtension } from '../../workspace/paths.ts';

export interface Ban {
  /** Whether the specifier, as `file` writes it, shows that it loads something banned. */
  bySpecifier(specifier: string, file: string): boolean;
  /** Whether `from` may not load this file, by whatever alias. */
  byFile(to: string, from: string): boolean;
  /** `*` is the whole module, which holds every name. */
  byNames(names: readonly string[]): boolean;
}

const bare = (specifier: string): string => specifier.replace(/^node:/, '');

export function banOf(banned: readonly string[], names: readonly string[] | undefined): Ban {
  const matches = globMatcher([...banned, ...banned.map(withoutCodeExtension)].map(bare));
  const isBanned = (path: string): boolean => matches(path) || matches(withoutCodeExtension(path));
  // The files of a banned folder may still import one another.
  const byFile = (to: string, from: string): boolean => isBanned(to) && !isBanned(from);
  return {
    byFile,
    bySpecifier: (specifier, file) =>
      specifier.startsWith('.') ? byFile(joinPath(folderOf(file), specifier), file) : matches(bare(specifier)),
    byNames: (taken) => !names || taken.some((name) => name === '*' || names.includes(name)),
  };
}

function nameTaken(specifier: Node): string {
  if (specifier.type === 'ImportSpecifier') return keyName(specifier.imported)!;
  if (specifier.type === 'ExportSpecifier') return keyName(specifier.local)!;
  return specifier.type === 'ImportDefaultSpecifier' ? 'default' : '*';
}

export function visitImports(context: HouseContext, ban: Ban, { rewrite }: HouseRule): Visitor {
  function check(source: Node | null | undefined, taken: readonly string[] = ['*']): void {
    const specifier = textOf(source);
    if (!source || !specifier || !ban.bySpecifier(specifier, context.file) || !ban.byNames(taken)) return;
    context.report({ at: { start: source.start + 1, end: source.end - 1 }, rewrite });
  }
  return {
    ImportDeclaration: ({ source, specifiers }) => check(source, specifiers.map(nameTaken)),
    ExportNamedDeclaration: ({ source, specifiers }) => check(source, specifiers.map(nameTaken)),
    ExportAllDeclaration: ({ source }) => check(source),
    ImportExpression: ({ source }) => check(source),
    TSImportType: ({ source }) => check(source),
    TSExternalModuleReference: ({ expression }) => check(expression),
    CallExpression(node) {
      if (dottedName(node.callee) === 'require') check(node.arguments[0], membersTaken(node, context.ancestors.at(-1)));
    },
  };
}
