import { expect, test } from 'vitest';
import { reviewsOf } from '../../support/github/review-routes.ts';
import { branchOf, hostShop, publishNight } from '../../support/publishing.ts';

const SLOT = 'Waits for a free slot.';

test('opens three a night and five in all, and refreshes only what changed', async () => {
  const { hub, hosted, pullFrom, push, dashboard } = await hostShop();
  const all = [...'abcdef'];
  const first = await publishNight(hub, hosted, all);
  expect(first).toEqual({
    actions: ['a opened', 'b opened', 'c opened'],
    waiting: [...'def'].map((n) => `Delete ${n}: ${SLOT}`),
  });
  expect(pullFrom(branchOf('a'))).toMatchObject({
    labels: ['entropy'],
    pull: { reviewers: ['maintainer'], draft: false },
  });
  expect(dashboard().body).toContain('## Open\n\n- #1\n- #2\n- #3');

  hub.takeWrites();
  await publishNight(hub, hosted, all);
  expect(hub.takeWrites()).toEqual([]);

  const base = push('main', { 'b.js': 'edited\n', 'unrelated.js': '' });
  const second = await publishNight(hub, hosted, all, { day: 1 });
  expect(second.actions).toEqual(['a kept', 'b refreshed', 'c kept', 'd opened', 'e opened']);
  expect(hosted.git('rev-parse', `${branchOf('b')}^`)).toBe(base);
});

test("leaves a person's commits and a reopened pull request alone, and trusts no one else's marker", async () => {
  const { hub, hosted, pullFrom, push, openPull, setState } = await hostShop();
  await publishNight(hub, hosted, ['a', 'b', 'c']);
  const theirs = push(branchOf('a'), { 'note.md': 'mine' });
  const unopened = push('main', { 'note.md': 'mine' }, branchOf('d'));
  push('main', { 'note.md': 'mine' }, 'forged');
  await openPull('forged', pullFrom(branchOf('c')).body);
  push('main', { 'a.js': 'edited\n', 'b.js': 'edited\n' });

  let late = '';
  const meanwhile = () => (late = push(branchOf('b'), { 'note.md': 'late' }));
  const second = await publishNight(hub, hosted, ['a', 'b', 'd'], { day: 1, meanwhile });
  expect(second.actions).toEqual(['a taken-over', 'b kept', 'c withdrawn']);
  expect(second.waiting).toEqual([`Delete d: A person's work is on the branch ${branchOf('d')}.`]);
  expect(['a', 'b', 'd'].map((name) => hosted.git('rev-parse', branchOf(name)))).toEqual([theirs, late, unopened]);
  expect(hosted.git('branch', '--list', branchOf('c'))).toBe('');

  hosted.git('branch', branchOf('c'), pullFrom(branchOf('c')).pull!.head);
  await setState(3, 'open');
  const third = await publishNight(hub, hosted, [], { day: 2 });
  expect(third.actions).toEqual(['a taken-over', 'b taken-over', 'c taken-over']);
  const warned = hosted.issues.filter(({ comments }) =>
    comments.some(({ body }) => body.includes('may now be in use')),
  );
  expect(warned.map(({ number }) => number)).toEqual([1, 2]);
  expect(pullFrom('forged').state).toBe('open');
});

test('our own closing is no refusal, and an incomplete scan closes nothing', async () => {
  const { hub, hosted, pullFrom } = await hostShop();
  await publishNight(hub, hosted, ['a'], { verified: false });
  expect(pullFrom(branchOf('a')).pull).toMatchObject({ draft: true, reviewers: [] });
  expect((await publishNight(hub, hosted, [], { day: 1, scanned: false })).actions).toEqual(['a kept']);
  expect((await publishNight(hub, hosted, ['a'], { day: 2 })).actions).toEqual(['a refreshed']);
  expect(pullFrom(branchOf('a')).pull).toMatchObject({ draft: false, reviewers: ['maintainer'] });

  expect((await publishNight(hub, hosted, [], { day: 3 })).actions).toEqual(['a withdrawn']);
  expect(hosted.issues[0].body).toContain('because what it fixes is gone');
  hosted.git('branch', '-D', 'entropy-state');
  expect((await publishNight(hub, hosted, ['a'], { day: 4 })).actions).toEqual(['a opened']);
  expect(hosted.issues.filter(({ pull }) => !pull)).toHaveLength(1);
});

test('closed means no, three noes pause the kind, and the dashboard takes both back', async () => {
  const { hub, hosted, setState, tick, dashboard } = await hostShop();
  await publishNight(hub, hosted, ['a', 'b', 'c']);
  for (const number of [1, 2, 3]) await setState(number, 'closed');
  const paused = await publishNight(hub, hosted, [...'abcd'], { day: 1 });
  expect(paused).toEqual({ actions: [], waiting: ['Delete d: Paused after 3 refusals in a row.'] });

  await tick('resume-dead-code');
  const meanwhile = () => tick('retry-2');
  expect((await publishNight(hub, hosted, [...'abcd'], { day: 2, meanwhile })).actions).toEqual(['d opened']);
  expect(dashboard().body).toContain('- [x] <!-- retry-2 --> Delete b (#2)');
  expect((await publishNight(hub, hosted, [...'abcd'], { day: 3 })).actions).toEqual(['d kept', 'b opened']);
  expect(dashboard().body).not.toMatch(/retry-2|Paused/);

  // Another account takes over, as when a personal token gives way to an App.
  const github = hub.client(hosted, 'other[bot]');
  expect((await publishNight(hub, hosted, [...'abcd'], { day: 4, github })).actions).toEqual([]);
});

test('merges only what is switched on, low in risk, clean and not objected to', async () => {
  const contract = { version: '1', riskTierRules: { high: ['a.js'], low: ['**'] } };
  const { hub, hosted, pullFrom, push } = await hostShop();
  const names = [...'abcde'];
  const settings = { autoMerge: 'Dead-Code', maxNew: 5 };
  const night = async (day: number, options = {}) =>
    (await publishNight(hub, hosted, names, { settings, day, ...options })).actions.filter((one) => /merged/.test(one));
  expect(await night(0, { settings: { maxNew: 5 } })).toEqual([]);
  push('main', { 'risk-policy.json': contract });
  expect(await night(1)).toEqual([]);
  expect(hosted.issues.slice(0, 2).map(({ body }) => body.includes('Auto-merge is on'))).toEqual([false, true]);
  expect(await night(2)).toEqual([]);

  const { api, at } = hub.client(hosted, 'github-actions[bot]');
  for (const { head } of names.map((name) => pullFrom(branchOf(name)).pull!)) {
    await api.checks.create({
      ...at,
      name: 'risk-policy-gate/merge',
      head_sha: head,
      status: 'completed',
      conclusion: 'success',
    });
  }
  pullFrom(branchOf('b')).pull!.mergeState = 'unstable';
  reviewsOf(hosted).reviews.push({ pull: 3, author: 'maintainer', commit: null, state: 'CHANGES_REQUESTED' });
  // The first merge moves the base, so the next waits to be verified on it.
  expect(await night(3)).toEqual(['d merged']);
  expect(hosted.git('ls-tree', '--name-only', 'main')).not.toContain('d.js');
});
