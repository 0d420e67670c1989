// Which refactor answers which finding.
import type { ChangeKind } from '../model/change.ts';
import type { Finding, Remedy } from '../model/finding.ts';
import type { Editor } from './editing/editor.ts';
import { isScript } from './editing/outline.ts';
import { Refusal, refuse } from './editing/refusal.ts';
import { dropUntaken } from './editing/replace.ts';
import { tidy } from './editing/tidy.ts';
import { removeDeadCode } from './kinds/dead-code.ts';
import { removeDependencies } from './kinds/dependencies.ts';
import { inlineFunction } from './kinds/inline-function.ts';
import { mergeCopies } from './kinds/merge-copies.ts';
import { moveType } from './kinds/move-type.ts';
import { addNeededImports } from './kinds/needed-imports.ts';
import { bypassBarrel, importAsType, useIndex } from './kinds/reroute.ts';

const KIND_OF_REMEDY: Record<Remedy['kind'], ChangeKind> = {
  'delete-file': 'dead-code',
  'delete-declaration': 'dead-code',
  'drop-export': 'exports',
  'drop-reexport': 'exports',
  'remove-dependency': 'dependencies',
  'merge-copies': 'duplicates',
  'move-type': 'architecture',
  'use-index': 'architecture',
  'import-type': 'architecture',
  'bypass-barrel': 'architecture',
  'inline-function': 'pass-throughs',
  'flatten-reexport': 'reexports',
  relink: 'doc-links',
};

/** The kind of change that fixes these findings together. Exports that go with dead code count as dead code. */
export function kindOf(findings: readonly Finding[]): ChangeKind {
  const kinds = findings.map(({ remedy }) => (remedy ? KIND_OF_REMEDY[remedy.kind] : 'rule-fixes'));
  return kinds.includes('dead-code') ? 'dead-code' : kinds[0]!;
}

/** The result of an edit, or why there is none. */
export function attempt<Result>(edit: () => Result): Result | Refusal {
  try {
    return edit();
  } catch (error) {
    if (error instanceof Refusal) return error;
    if (error instanceof RangeError) return new Refusal('The code is nested too deeply to edit.');
    throw error;
  }
}

/** The edits are offsets into one file as it was scanned. What they leave unused goes too, where that is safe. */
function applyOwnEdits(before: Editor, findings: readonly Finding[]): Editor {
  const { file } = findings[0]!;
  if (before.isChanged(file)) refuse(`Another change edits ${file}.`);
  const shift = before.markLength(file);
  const edits = findings.flatMap((finding) => finding.edits ?? []);
  const [plain, tidied] = [before.fork(), before.fork()];
  for (const editor of [plain, tidied]) {
    editor.apply(
      file,
      edits.map(({ start, end, text }) => ({ start: Math.max(start - shift, 0), end: end - shift, text })),
    );
    addNeededImports(editor, before, findings);
  }
  if (!isScript(file)) return plain;
  plain.outline(file);
  return attempt(() => tidy(tidied, dropUntaken)) instanceof Refusal ? plain : tidied;
}

function restructure(editor: Editor, finding: Finding): void {
  const { remedy, file } = finding;
  switch (remedy?.kind) {
    case 'merge-copies':
      return mergeCopies(editor, finding, remedy);
    case 'inline-function':
      return inlineFunction(editor, finding, remedy.target);
    case 'move-type':
      return moveType(editor, finding, remedy);
    case 'use-index':
      return useIndex(editor, file, remedy.specifier, remedy.index);
    case 'import-type':
      return importAsType(editor, file, remedy.specifier);
    case 'bypass-barrel':
      return bypassBarrel(editor, file, remedy.specifier);
    case 'flatten-reexport':
      return bypassBarrel(
        editor,
        file,
        remedy.specifier,
        remedy.names.map(({ as }) => as),
      );
  }
}

/** Fixes findings that belong together, in a fork of the editor. Throws a `Refusal` when it cannot. */
export function applyFindings(before: Editor, findings: readonly Finding[]): Editor {
  const kind = kindOf(findings);
  if (kind === 'dead-code' || kind === 'exports') return removeDeadCode(before, findings);
  if (kind === 'dependencies') return removeDependencies(before, findings);
  if (kind === 'rule-fixes' || kind === 'doc-links') return applyOwnEdits(before, findings);
  const editor = before.fork();
  // The others ask for the same edit.
  restructure(editor, findings[0]!);
  tidy(editor, dropUntaken);
  return editor;
}
