import { BASELINE_FILE } from '../../../model/baseline.ts';
import { count } from '../../../model/words.ts';
import type { Tree } from '../../../workspace/tree.ts';
import { planBaseline } from '../../baseline.ts';
import { newFile, type FileChange, type InitStep } from '../step.ts';

/** The baseline keeps one entry a line, which `prettier --check` would refuse. */
function spareFromPrettier({ files }: Tree): FileChange[] {
  if (![...files.keys()].some((file) => /^(\.prettier(rc|ignore)|prettier\.config)/.test(file))) return [];
  const edit = (text = ''): string =>
    text.includes(BASELINE_FILE) ? text : `${text.replace(/[^\n]$/, '$&\n')}${BASELINE_FILE}\n`;
  return [{ file: '.prettierignore', edit }];
}

export const baselineStep: InitStep = {
  name: 'baseline',
  question: 'Accept them for now, so that only new findings fail?',
  async plan({ tree, progress }) {
    if (tree.files.has(BASELINE_FILE)) return { changes: [] };
    const { text, size, warning } = await planBaseline(tree, { progress });
    const hint = size > 0 && '"entropy report" shows the accepted findings, and "entropy fix" mends some of them.';
    return {
      found: `The scan has ${count(size, 'finding')} today.`,
      changes: [newFile(BASELINE_FILE, text), ...spareFromPrettier(tree)],
      next: [warning, hint].filter((line) => typeof line === 'string'),
    };
  },
};
