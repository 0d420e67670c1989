import { expect, test } from 'vitest';
import { surviving } from '../../../src/jobs/run/surviving.ts';
import { toFindings } from '../../../src/model/fingerprint.ts';
import { toPullFinding } from '../../../src/model/pull-records.ts';
import { pullFindingSchema } from '../../../src/store/pull-records.ts';

/** A finding at the first of the files, which are named by a letter each. */
function groupAt(rule: string, [file, ...others]: string) {
  const related = others.map((other) => ({ file: other, line: 1 }));
  return toFindings([{ rule, file, line: 1, message: '', fix: '', identity: 'group', related }], () => 'error')[0];
}

function survives(rule: string, before: string, now: string) {
  const stored = pullFindingSchema.parse(JSON.parse(JSON.stringify(toPullFinding(groupAt(rule, before)))));
  const result = { findings: [groupAt(rule, now)], accepted: [] };
  return surviving([stored], { result, project: { tree: { files: new Set('abcde') } } } as any).size === 1;
}

test.each(['layers/cycle', 'duplicates/clone'])(
  'a declined %s is known again when it moves, shrinks or grows',
  (rule) => {
    expect(['bac', 'bc', 'abcd'].map((now) => survives(rule, 'abc', now))).toEqual([true, true, true]);
  },
);

test('another cycle is not the declined one, nor is a like finding in another file', () => {
  expect([survives('layers/cycle', 'abc', 'de'), survives('dead/export', 'ab', 'ba')]).toEqual([false, false]);
});
