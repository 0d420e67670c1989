// Parsing happens here because deep nesting can crash the parser's process, and because house rules are the user's code.
import type { Rule } from '../rules/rule.ts';
import { examineFile } from '../scanners/parsing/examine.ts';
import type { Batch } from '../scanners/parsing/file-facts.ts';
import { ruleSetOf } from '../scanners/rule-set.ts';
import { serve } from '../workspace/child.ts';
import { expectManyFiles } from '../workspace/facts/parse.ts';

async function rulesFor({ settings, depth }: Batch): Promise<Rule[]> {
  if (depth === 'links') return [];
  const { source } = settings;
  const real = source ? await (await import('../workspace/evaluate-settings.ts')).evaluateSettings(source) : settings;
  const rules = ruleSetOf(real).rules.filter((rule) => depth === 'scan' || !rule.conclude || rule.local);
  return [...new Set([...rules, ...rules.flatMap((rule) => rule.needs ?? [])])];
}

const rulesByDepth = new Map<string, Rule[]>();

// Facts travel as JSON text, which is also how they are cached.
serve(async (batch: Batch): Promise<string[]> => {
  if (batch.many) expectManyFiles();
  const rules = rulesByDepth.get(batch.depth) ?? (await rulesFor(batch));
  rulesByDepth.set(batch.depth, rules);
  const answers: string[] = [];
  for (const file of batch.files) answers.push(JSON.stringify(await examineFile(file, rules, batch.depth)));
  return answers;
});
