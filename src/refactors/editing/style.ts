// How the repository writes an import, learnt from those it has.
import path from 'node:path';
import { ts } from 'ts-morph';
import { folderOf, withoutCodeExtension } from '../../workspace/paths.ts';
import type { Edge, Project } from '../../workspace/project.ts';
import type { Editor } from './editor.ts';
import { linksFrom, linkStatements } from './links.ts';
import { descendants, isScript, type Outline } from './outline.ts';
import { refuse } from './refusal.ts';

export interface Style {
  quote: string;
  semicolon: string;
  /** What stands inside the braces, on either side of the names. */
  padding: string;
}

/** The style of the first file that shows one. */
export function styleOf(...outlines: Outline[]): Style {
  const links = outlines.flatMap(linkStatements).map((statement) => statement.getText());
  const isPlainString = (node: ts.Node): boolean => ts.isStringLiteral(node) && !ts.isJsxAttribute(node.parent);
  const sample =
    links[0] ??
    outlines
      .flatMap(({ source }) => descendants(source))
      .find(isPlainString)
      ?.getText();
  const hasSemicolons = links[0]?.endsWith(';') ?? outlines.some(({ text }) => /;\s*$/m.test(text));
  return {
    quote: /['"]/.exec(sample ?? '')?.[0] ?? "'",
    semicolon: hasSemicolons ? ';' : '',
    padding: links.some((link) => /^[^'"]*\{\w/.test(link)) ? '' : ' ',
  };
}

export const isRelative = (specifier: string): boolean => specifier.startsWith('.');

function relativeSample(project: Project, from: string): Edge | undefined {
  const sampleIn = (file: string): Edge | undefined =>
    project.graph.edgesFrom(file).find(({ specifier, to }) => to && isScript(to) && isRelative(specifier));
  const isNeighbour = (file: string): boolean =>
    project.packageOf(file) === project.packageOf(from) && path.extname(file)[1] === path.extname(from)[1];
  const file = [from, ...project.modules.keys()].find((other) => isNeighbour(other) && sampleIn(other));
  return file === undefined ? undefined : sampleIn(file);
}

/** With the real extension, with that of the compiled file, or with none. */
function relativeSpecifier(project: Project, from: string, to: string): string {
  const relative = path.posix.relative(`/${folderOf(from)}`, `/${to}`).replace(/^(?!\.\.\/)/, './');
  const sample = relativeSample(project, from);
  if (sample && !isScript(sample.specifier)) return withoutCodeExtension(relative).replace(/(?<=\w)\/index$/, '');
  return sample && /tsx?$/.test(sample.specifier) ? relative : relative.replace(/(?:\.d)?\.([cm]?)tsx?$/, '.$1js');
}

/** The alias by which the package would name a file: one in use for it, or made like one in use for another. */
function aliasOf(project: Project, from: string, to: string): string | undefined {
  const isAlias = (edge: Edge): boolean => edge.to !== undefined && !isRelative(edge.specifier);
  const used = project.graph
    .edgesTo(to)
    .find((edge) => isAlias(edge) && project.packageOf(edge.from) === project.packageOf(from));
  if (used) return used.specifier;
  for (const edge of project.graph.edgesFrom(from).filter((own) => isAlias(own) && !own.package)) {
    const [, prefix, tail = ''] = /^([^/]+\/)(.+)$/.exec(edge.specifier) ?? [];
    const stem = withoutCodeExtension(edge.to!).replace(tail.endsWith('index') ? /$/ : /\/index$/, '');
    const root = stem.slice(0, -tail.length);
    if (prefix && stem.endsWith(tail) && to.startsWith(root)) {
      return prefix + withoutCodeExtension(to.slice(root.length)).replace(/\/index$/, '');
    }
  }
  return undefined;
}

function chooseSpecifier(editor: Editor, from: string, to: string): string {
  const { project } = editor;
  const own = linksFrom(editor, from).filter((link) => link.to);
  const existing = own.find((link) => link.to === to);
  if (existing) return existing.specifier;
  const alias = aliasOf(project, from, to);
  if (project.packageOf(from) !== project.packageOf(to)) {
    return alias ?? refuse(`${from} would need an import from another package.`);
  }
  const relative = relativeSpecifier(project, from, to);
  const climbs = own.some(({ specifier }) => specifier.startsWith('..'));
  const usesAliases = own.some((link) => !isRelative(link.specifier) && !link.package);
  return alias && relative.startsWith('..') && usesAliases && !climbs ? alias : relative;
}

/** What `from` should write to import `to`. */
export function specifierFor(editor: Editor, from: string, to: string): string {
  const specifier = chooseSpecifier(editor, from, to);
  if (/['"\\\n#?%]/.test(specifier.slice(1))) refuse(`The name of ${to} does not fit in an import.`);
  editor.setTarget(from, specifier, to);
  editor.reliedOn.add(to);
  return specifier;
}
