import { BASELINE_FILE } from '../../model/baseline.ts';
import { count, listOf } from '../../model/words.ts';
import { inlineCode } from '../../reports/markdown-text.ts';
import { isOnPath } from '../../workspace/package-manager.ts';
import { findSettingsFile, loadSettings } from '../../workspace/settings.ts';
import { readText, type Tree } from '../../workspace/tree.ts';
import { planBaseline } from '../baseline.ts';
import { gitHookPlan } from './git-hooks.ts';
import { entropyCommand } from './hook-script.ts';
import { newFile, type FileChange, type InitStep } from './step.ts';

export const preCommitStep: InitStep = {
  name: 'pre-commit',
  question: 'Lint each commit?',
  async plan({ tree }) {
    const plan = await gitHookPlan(tree, 'pre-commit', 'lint --staged');
    // npx puts entropy on PATH only for as long as it runs.
    const missing =
      entropyCommand(tree) === 'entropy' && (!isOnPath('entropy') || process.env['npm_command'] === 'exec');
    const install = 'Add entropy-gc to the dev dependencies: the pre-commit hook fails where entropy is not installed.';
    return { ...plan, next: [...(missing ? [install] : []), ...(plan.next ?? [])] };
  },
};

const GUIDE_MARK = '<!-- entropy -->';

async function guideSection(tree: Tree): Promise<string> {
  const { layers, domains, gaps } = await loadSettings(tree);
  const order = layers.map(({ name }) => inlineCode(name)).join(' → ');
  const entropy = entropyCommand(tree).replace('node_modules/.bin/', 'npx ');
  const lines = [
    order &&
      `Layers: ${order}. A file may import its own layer and earlier ones; \`${findSettingsFile(tree)}\` has their paths.`,
    domains.length > 0 &&
      `Domains (${listOf(domains.map(inlineCode))}) reach one another only through their index file.`,
    `Read any lessons in ${gaps.lessons} first. A bug fix needs a test that fails without it, and a lesson there.`,
    'Look for an existing function before you write one, and delete what your change leaves unused.',
    `Before you finish, run \`${entropy} scan --since HEAD --format compact\` and do what each finding says.`,
    'Fix the code. Do not edit the baseline or the settings to make a finding go away.',
  ];
  return `${GUIDE_MARK}\n\n## Architecture checks\n\n${lines.flatMap((line) => (line ? `- ${line}\n` : [])).join('')}`;
}

export const guideStep: InitStep = {
  name: 'guide',
  question: 'Tell coding agents about the layers and the check?',
  async plan({ tree }) {
    const file = [...tree.files.keys()].find((name) => name.toLowerCase() === 'agents.md') ?? 'AGENTS.md';
    const section = await guideSection(tree);
    const edit = (text = ''): string =>
      text.includes(GUIDE_MARK)
        ? text
        : text + '\n'.repeat(text === '' ? 0 : 2 - /\n{0,2}$/.exec(text)![0].length) + section;
    const unaware = (await readText(tree, 'CLAUDE.md'))?.includes(file) === false && !tree.opaque.has(file);
    return {
      changes: [{ file, edit }],
      next: unaware ? [`Add the line "@${file}" to CLAUDE.md, so that Claude Code reads it.`] : [],
    };
  },
};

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
