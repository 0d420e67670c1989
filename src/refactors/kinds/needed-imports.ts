// The imports that a house rule's rewrite relies on.
import type { Finding } from '../../model/finding.ts';
import { isCode, joinPath } from '../../workspace/paths.ts';
import type { Editor } from '../editing/editor.ts';
import { addImport, addLink } from '../editing/imports.ts';
import { descendants } from '../editing/outline.ts';
import { refuse } from '../editing/refusal.ts';

/** Whether the file already imports `name` from there. Refuses when the name means something else where it is needed. */
function isImported(before: Editor, findings: readonly Finding[], name: string, from: string): boolean {
  const { file } = findings[0]!;
  const outline = before.outline(file);
  const starts = new Set(
    findings.flatMap(({ edits = [] }) => edits.map(({ start }) => start - before.markLength(file))),
  );
  const isShadowed = descendants(outline.source).some(
    (node) => starts.has(node.getStart()) && outline.localAt(node, name),
  );
  const { graph } = before.project;
  const imported = graph.edgesFrom(file).some(({ specifier, to, names }) => {
    const leadsThere = specifier === from || (to && graph.originOf(to, name)?.file === joinPath(from));
    return leadsThere && names.some((each) => each.name === name && each.local === name);
  });
  if (isShadowed || (!imported && outline.bindings.has(name))) refuse(`${name} means something else in ${file}.`);
  return imported;
}

export function addNeededImports(editor: Editor, before: Editor, findings: readonly Finding[]): void {
  const { file } = findings[0]!;
  const needed = new Map(findings.flatMap(({ imports = {} }) => Object.entries(imports)));
  for (const [name, from] of needed) {
    if (isImported(before, findings, name, from)) continue;
    if (/\bmodule\.exports\b|\brequire\(/.test(before.text(file)))
      refuse(`${file} is CommonJS, so it cannot import ${name}.`);
    if (editor.has(joinPath(from))) addImport(editor, file, { file: joinPath(from), name }, name);
    else if (isCode(from) && from.includes('/')) refuse(`The rewrite needs ${from}, which does not exist.`);
    else addLink(editor, file, from, { name, local: name, typeOnly: false });
  }
}
