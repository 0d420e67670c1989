import { expect, it } from 'vitest';
import { builtInRules } from '../../src/rules/built-in.ts';
import type { Rule } from '../../src/rules/rule.ts';

const INTRODUCTION = `# Rules

<!-- Written from the rules by "npm run docs:rules". Change the rule, not this page. -->

\`entropy explain RULE\` prints an entry of this page. [House rules](house-rules.md) add your own, and
[rule precision](rule-precision.md) says how often the findings were worth acting on.

Only findings of severity \`error\` fail a command. Set a severity by id or by family, and the limits beside them:

\`\`\`ts
export default {
  rules: { 'shortcuts/*': 'error', 'design/unused-option': 'info' },
  limits: { complexity: 15, fileLines: 400, guideLines: 120 },
};
\`\`\`

\`// entropy-ignore RULE: reason\` silences the finding on the next line.

The \`design/\`, \`shortcuts/\`, \`tests/\` and \`docs/\` rules leave out generated and vendored code, fixtures and
examples. The rules about indirection and options also leave out dead code, published API and a framework's entry
points.
`;

const row = ({ id, severity, summary }: Rule) =>
  `| [\`${id}\`](#${id.replace('/', '')}) | ${severity} | ${summary.replaceAll('|', '\\|')} |`;

const fenced = (title: string, code: string) => `${title}:\n\n\`\`\`tsx\n${code}\n\`\`\``;

function entry({ id, summary, reason, example }: Rule) {
  const examples = example ? [fenced('Reported', example.invalid), fenced('Not reported', example.valid)] : [];
  return [`## ${id}`, summary, reason, ...examples].join('\n\n');
}

it('keeps docs/rules.md in step with the rules (npm run docs:rules)', async () => {
  const table = ['| Rule | Default | Finds |', '|---|---|---|', ...builtInRules.map(row)].join('\n');
  const page = `${[INTRODUCTION.trimEnd(), table, ...builtInRules.map(entry)].join('\n\n')}\n`;
  await expect(page).toMatchFileSnapshot('../../docs/rules.md');
});

it('gives each rule its own id', () => {
  expect(new Set(builtInRules.map(({ id }) => id)).size).toBe(builtInRules.length);
});
