import type { Settings } from '../../config/schema.ts';
import type { Rule } from '../../rules/rule.ts';
import { expectManyFiles } from '../../workspace/facts/parse.ts';
import { ruleSetOf } from '../rule-set.ts';
import { examineFile } from './examine.ts';
import type { Batch, Depth } from './file-facts.ts';

function rulesFor(settings: Settings, depth: Depth): Rule[] {
  if (depth === 'links') return [];
  const rules = ruleSetOf(settings).rules.filter((rule) => depth === 'scan' || !rule.conclude || rule.local);
  return [...new Set([...rules, ...rules.flatMap((rule) => rule.needs ?? [])])];
}

/** Each file's facts as JSON text, which is how they travel between processes and how they are cached. */
export async function examineBatch({ settings, depth, many, files }: Batch): Promise<string[]> {
  if (many) expectManyFiles();
  const rules = rulesFor(settings, depth);
  const answers: string[] = [];
  for (const file of files) answers.push(JSON.stringify(await examineFile(file, rules, depth)));
  return answers;
}
