import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planPulls } from '../../../src/jobs/pulls/plan.ts';
import { pausedKinds } from '../../../src/model/pull-records.ts';

const now = new Date('2030-01-10');

const markOf = (area: number, files: string[], version = 0) => ({
  kind: 'dead-code',
  branch: `entropy/dead-code/area${area}`,
  commit: `${area}.${version}`,
  files,
  before: '',
  after: `${area}.${version}`,
  findings: files.map((file) => ({ file, fingerprint: file, shape: file })),
  verified: true,
  mergesItself: false,
});

const area = fc.record({
  open: fc.boolean(),
  takenOver: fc.boolean(),
  proposed: fc.boolean(),
  version: fc.nat(1),
  /** A new change may also want the file of any other area. */
  alsoTouches: fc.nat(20),
});

test('a plan keeps to the caps, the refusals and the work of people, and leaves no two on one file', () => {
  const holds = (areas: any[], declined: number, scanned: boolean) => {
    const own = areas.flatMap(({ open, takenOver }, index) => {
      const mark = markOf(index, [`${index}`]);
      return open ? [{ pull: { branch: mark.branch, head: mark.commit }, mark, takenOver }] : [];
    });
    const changes = areas.flatMap(({ open, proposed, version, alsoTouches }, index) => {
      const files = [...new Set([index, open ? index : alsoTouches])].map(String);
      return proposed ? [{ proposal: { title: '' }, mark: markOf(index, files, version) }] : [];
    });
    const records = [{ ...markOf(99, [`${declined}`]), outcome: 'declined', createdAt: '2030-01-01' }];
    const { steps } = planPulls({
      observed: { own, records, blocked: new Set() },
      changes,
      anyRemains: scanned ? () => false : undefined,
      confirmed: new Set(changes.map(({ mark }) => mark.branch)),
      settings: { maxNew: 3, maxOpen: 5 },
      now,
    } as any);

    const staying = steps.filter(({ action }) => action !== 'withdraw');
    const opened = steps.filter((step) => step.action === 'open');
    const files = staying.flatMap((step: any) => (step.change ?? step.own).mark.files);
    expect(new Set(files).size).toBe(files.length);
    expect(opened.length).toBeLessThanOrEqual(Math.max(0, Math.min(3, 5 - staying.length + opened.length)));
    expect(opened.flatMap(({ change }) => change.mark.files)).not.toContain(`${declined}`);
    expect(
      steps.filter((step: any) => step.action === 'merge' || (step.own?.takenOver && !/keep|warn/.test(step.action))),
    ).toEqual([]);
    expect(scanned || staying.length === steps.length).toBe(true);
  };
  fc.assert(fc.property(fc.array(area, { maxLength: 12 }), fc.nat(12), fc.boolean(), holds), { seed: 1, numRuns: 500 });
});

test.each([
  ['declined declined declined', true],
  ['declined declined withdrawn open declined', true],
  ['merged declined declined declined', true],
  ['declined declined merged declined', false],
  ['declined retried declined', false],
  ['declined declined', false],
])('after %s, paused is %s', (outcomes, paused) => {
  const records: any[] = outcomes.split(' ').map((outcome, number) => ({ kind: 'duplicates', outcome, number }));
  expect(pausedKinds(records)).toEqual(paused ? ['duplicates'] : []);
});
