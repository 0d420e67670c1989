import type { HouseRule } from '../config/house-rules.ts';
import type { Settings } from '../config/schema.ts';
import type { Draft } from '../model/finding.ts';
import { houseRules } from '../rules/house-rules.ts';
import type { ExampleCheck } from '../scanners/examples.ts';
import { examineFile } from '../scanners/parsing/examine.ts';
import { serve } from '../workspace/child.ts';
import { evaluateSettings } from '../workspace/evaluate-settings.ts';

type Example = Exclude<HouseRule['valid'][number], string>;

function rewritten(code: string, drafts: readonly Draft[]): string {
  const edits = drafts.flatMap((draft) => draft.edits ?? []).sort((a, b) => b.start - a.start);
  return edits.reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), code);
}

/** What is wrong with the example, as the end of a sentence. Where the rule applies plays no part. */
async function problemOf(rule: HouseRule, example: Example, isInvalid: boolean): Promise<string | undefined> {
  const { code, file = 'src/example.tsx', output } = example;
  const everywhere = houseRules([{ ...rule, paths: undefined, except: [], layers: undefined }]).map((one) => ({
    ...one,
    roles: ['source', 'test', 'script', 'config', 'migration', 'example'] as const,
  }));
  const facts = await examineFile({ file, layer: rule.layers?.[0], content: Buffer.from(code) }, everywhere, 'lint');
  const failure = facts.problem ?? facts.failures?.[0];
  if (failure) return `cannot be checked. ${failure}`;
  const drafts = facts.drafts ?? [];
  if (isInvalid !== drafts.length > 0) return isInvalid ? 'is not reported.' : 'is reported.';
  const actual = rewritten(code, drafts);
  return output === undefined || actual === output ? undefined : `is rewritten to ${JSON.stringify(actual)}.`;
}

async function check(rule: HouseRule): Promise<ExampleCheck> {
  const problems: string[] = [];
  for (const kind of ['valid', 'invalid'] as const) {
    for (const [index, given] of rule[kind].entries()) {
      const short = (text: string): Example => (rule.fileName ? { code: '', file: text } : { code: text });
      const problem = await problemOf(rule, typeof given === 'string' ? short(given) : given, kind === 'invalid');
      if (problem) problems.push(`Its ${kind} example ${index + 1} ${problem}`);
    }
  }
  return { rule: `custom/${rule.id}`, examples: rule.valid.length + rule.invalid.length, problems };
}

serve(async (settings: Settings): Promise<ExampleCheck[]> => {
  const { custom } = settings.source ? await evaluateSettings(settings.source) : settings;
  return Promise.all(custom.map(check));
});
