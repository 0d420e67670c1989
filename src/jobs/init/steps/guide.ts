import { listOf } from '../../../model/words.ts';
import { inlineCode } from '../../../reports/markdown-text.ts';
import { findSettingsFile, loadSettings } from '../../../workspace/settings.ts';
import { readText, type Tree } from '../../../workspace/tree.ts';
import { entropyCommand } from '../hook-script.ts';
import type { InitStep } from '../step.ts';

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
