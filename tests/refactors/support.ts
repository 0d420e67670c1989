import { applyChanges, planChanges } from '../../src/refactors/plan.ts';
import { analyse } from '../../src/scanners/scan.ts';
import { openRepository } from '../../src/workspace/git.ts';
import type { makeRepo } from '../support/repo.ts';

export const analysed = async (repo: ReturnType<typeof makeRepo>) => analyse(await openRepository(repo.dir));

/** What the refactors would write, with no verification to hide a mistake. */
export async function planned(repo: ReturnType<typeof makeRepo>) {
  const plan = await planChanges(await analysed(repo), () => undefined);
  const editor = applyChanges(plan.editor, plan.changes);
  if (editor instanceof Error) throw editor;
  const contents = editor.contents();
  return {
    /** The new text, null for a deleted file, and undefined for one left alone. */
    text: (file: string) => (contents.get(file) === null ? null : contents.get(file)?.toString()),
    refusal: (file: string) => plan.refused.find(({ findings }) => findings[0].file === file)?.reason,
    caveats: plan.changes.flatMap(({ caveats }) => caveats),
  };
}

export const lines = (...text: string[]) => `${text.join('\n')}\n`;

/** A function that is long enough to count as a clone. */
export const slugify = (name: string, { word = 'word', fallback = "'untitled'" } = {}) =>
  lines(
    `function ${name}(title) {`,
    "  const plain = title.normalize('NFKD').replace(/[^\\w\\s-]/g, '');",
    '  const words = plain.trim().toLowerCase().split(/\\s+/);',
    `  const kept = words.filter((${word}) => ${word}.length > 1);`,
    '  if (kept.length === 0) {',
    `    return ${fallback};`,
    '  }',
    "  return kept.slice(0, 8).join('-');",
    '}',
  );
