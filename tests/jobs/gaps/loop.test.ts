import { expect, test } from 'vitest';
import { closeGap } from '../../../src/jobs/gaps/proof/close.ts';
import { findGap, readGaps } from '../../../src/jobs/gaps/desk.ts';
import { proposeLessons } from '../../../src/jobs/gaps/lessons.ts';
import { reportGap } from '../../../src/jobs/gaps/open.ts';
import { CASE, CHECK, day, FIXED, HOLLOW, makeWorld, REAL, shop, testFile } from './support.ts';

test.each(['local', 'github'])('a gap goes round the whole loop on the %s tracker', async (tracker) => {
  const settings = "export default { gaps: { escalateTo: '@acme/oncall', sla: { high: { case: 30 } } } };\n";
  const world = await makeWorld(tracker, shop({ 'layers.config.ts': settings, CODEOWNERS: '/src/cart/ @alice\n' }));
  const { repo, hub, hosted, desk, triage, gap, writesOf } = world;
  hub.account('alice');

  const report = { title: 'An empty cart crashes', severity: 'high', paths: ['src/cart/total.js'] } as const;
  const { id } = await reportGap(await desk(0), { ...report, paths: [...report.paths] });
  expect(await reportGap(await desk(0), { title: ' an EMPTY  cart crashes', severity: 'low' })).toEqual({
    id,
    created: false,
  });
  expect((await gap(0, id)).ticket.body).toContain('Fix due 2024-03-04 00:00 UTC');
  expect(await triage(0)).toEqual(['given to @alice', 'asked for steps to reproduce']);
  expect(await writesOf(() => triage(1))).toBe(0);

  expect(await triage(2.5)).toEqual(['escalated. At risk: the fix is due 2024-03-04 00:00 UTC.']);
  expect(await triage(4)).toEqual([
    'escalated. Breached: the fix was due 2024-03-04 00:00 UTC.',
    'label sla:at-risk removed',
  ]);
  expect(await writesOf(() => triage(5))).toBe(0);
  const { ticket } = await gap(5, id);
  expect(ticket).toMatchObject({ labels: ['harness-gap', 'severity:high', 'sla:breached'], assignees: ['alice'] });
  const said =
    tracker === 'github' ? hosted.issues[0].comments.map(({ body }) => body) : ticket.notes.map(({ text }) => text);
  expect(said.filter((text) => text?.includes('@alice @acme/oncall'))).toHaveLength(1);

  const message = 'fix: start the sum at zero\n\nreduce throws on an empty list.';
  const fix = repo.commit({ 'src/cart/total.js': FIXED, [CASE]: testFile(HOLLOW) }, message, day(5).toISOString());
  // A developer closes it with a token of their own, and the bot has to believe that.
  const close = async () => {
    const own = await desk(6, 'alice');
    return closeGap(own, await findGap(own, id), { fix, case: CASE, check: CHECK });
  };
  expect(await close()).toEqual({ refusal: expect.stringContaining("passes on the fix's parent too") });
  expect((await gap(6, id)).state).toBe('open');
  repo.commit({ [CASE]: testFile(HOLLOW, REAL) }, 'Test the empty cart');
  expect(await close()).toMatchObject({ proof: { fix, tests: ['an empty cart costs nothing'] } });
  expect(await triage(7)).toEqual([]);
  expect(await gap(7, id)).toMatchObject({
    state: 'closed',
    sla: { fix: { status: 'breached', days: 5 }, case: { status: 'met', days: 6 } },
  });

  const propose = async () => {
    const now = await desk(7);
    return proposeLessons(now, await readGaps(now), []);
  };
  const lessons = (await propose())!;
  expect(repo.git('show', `${lessons.commit}:docs/lessons/cart.md`)).toContain(`- Symptom: An empty cart crashes
- Cause: reduce throws on an empty list.
- Case: \`test/cart.test.js\`, "an empty cart costs nothing"
- Paths: \`src/cart/total.js\``);
  repo.git('merge', '--ff-only', lessons.commit);
  repo.commit({ 'docs/lessons/cart.md': null }, 'Drop a lesson');
  expect(await propose()).toBeUndefined();

  repo.commit({ [CASE]: null, 'test/sum.test.js': testFile(REAL) }, 'Move the case, and drop its neighbour');
  expect(await triage(100)).toEqual([]);
  repo.commit({ 'test/sum.test.js': null }, 'Delete the case');
  expect((await triage(101))[0]).toBe('reopened. Its case no longer guards it. test/cart.test.js was deleted.');
  // The fix stands, and the case has the 24 days that it had left.
  expect(await gap(101, id)).toMatchObject({
    state: 'open',
    sla: { fix: { state: 'done' }, case: { status: 'ok', due: day(125).toISOString() } },
  });
  expect(await writesOf(() => triage(102))).toBe(0);
});
