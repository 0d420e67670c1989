import { ts } from 'ts-morph';
import type { Finding } from '../../model/finding.ts';
import type { Editor } from '../editing/editor.ts';
import { refuse } from '../editing/refusal.ts';
import { withoutNodes } from '../editing/removal.ts';

function propertyOf(object: ts.Node | undefined, name: string): ts.PropertyAssignment | undefined {
  const properties = object && ts.isObjectLiteralExpression(object) ? [...object.properties] : [];
  return properties
    .filter(ts.isPropertyAssignment)
    .find((property) => property.name.getText() === JSON.stringify(name));
}

function withoutDependency(text: string, field: string, name: string): string {
  const [root] = ts.createSourceFile('package.json', text, ts.ScriptTarget.JSON, true).statements;
  const list = propertyOf((root as ts.ExpressionStatement | undefined)?.expression, field);
  const entry = propertyOf(list?.initializer, name) ?? refuse(`${name} is not in ${field}.`);
  return withoutNodes(text, [entry.parent.properties.length === 1 ? list! : entry]);
}

/** Edits package.json alone. The lockfile follows when the change is tried, since that takes the package manager. */
export function removeDependencies(before: Editor, findings: readonly Finding[]): Editor {
  const editor = before.fork();
  for (const { file, symbol = '', remedy } of findings) {
    if (remedy?.kind === 'remove-dependency')
      editor.write(file, withoutDependency(editor.text(file), remedy.field, symbol));
  }
  return editor;
}
