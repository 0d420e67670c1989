import type { Command } from 'commander';
import { addExamples, formatOption } from '../options.ts';
import { print, printJson, wantsColor, withProgress } from '../output.ts';

async function run(subject: string | undefined, { format }: { format: string }): Promise<void> {
  const { explain } = await import('../../jobs/explain.ts');
  const { renderFinding, renderRule, renderRuleList } = await import('../../reports/explanation.ts');
  const answer = await withProgress((progress) => explain(subject, process.cwd(), { progress }));
  const color = wantsColor();
  const { rules } = answer;
  if (!('findings' in answer)) {
    if (format === 'json') return printJson({ version: 1, rules });
    return print(rules.length === 1 ? renderRule(rules[0]!, color) : renderRuleList(rules));
  }
  if (format === 'json') return printJson({ version: 1, findings: answer.findings });
  const texts = answer.findings.map((finding) =>
    renderFinding(finding, { ...answer, color, reason: rules.find(({ id }) => id === finding.rule)?.reason }),
  );
  print((await Promise.all(texts)).join('\n\n\n'));
}

export function define(command: Command): void {
  command
    .argument(
      '[subject]',
      'a rule, a family of rules, FILE, FILE:LINE or a fingerprint; with none, the rules are listed',
    )
    .addOption(formatOption(['text', 'json']));
  addExamples(command, 'entropy explain layers/direction', 'entropy explain src/service/mail.ts:12').action(run);
}
