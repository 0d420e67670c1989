import { expect, test } from 'vitest';
import { listGaps, openGapDesk } from '../../../src/jobs/gaps/desk.ts';
import { reportGap } from '../../../src/jobs/gaps/open.ts';
import { triageGaps } from '../../../src/jobs/gaps/triage.ts';
import { openRepository } from '../../../src/workspace/git.ts';
import { addIssue, setState } from '../../support/github/issue-routes.ts';
import { day, makeWorld, shop } from './support.ts';

const labels = ['harness-gap'];
const STEPS = '### Steps to reproduce\n\nPay.';

test("triage reads what people type, and leaves a person's choices alone", async () => {
  const policy = { version: '1', riskTierRules: { high: ['src/cart/**'], low: ['**'] } };
  const files = shop({ 'risk-policy.json': policy, CODEOWNERS: '* @bob @acme/web\n' });
  const { hub, hosted, person, at, triage, gap, writesOf } = await makeWorld('github', files);
  const { issues } = person();
  hub.account('bob');
  hub.setTime(day(0));
  const form =
    '### What failed that no check caught\r\n\r\nBoom\r\n\r\n### Severity\r\n\r\nLow\r\n\r\n### Paths\r\n\r\n/app/src/cart/total.js:3';
  await issues.create({ ...at, title: 'Totals are wrong', body: form });
  await issues.create({ ...at, title: 'Login fails', body: STEPS, labels: [...labels, 'P0'], assignees: ['alice'] });
  await issues.create({ ...at, title: '[Bug] login FAILS again', body: `sev: High\n${STEPS}`, labels });
  await issues.create({ ...at, title: 'Not a gap' });
  await triage(0.1);
  expect(hosted.issues.map((issue) => [issue.labels.join(), issue.assignees.join(), issue.comments.length])).toEqual([
    ['harness-gap,severity:high', 'bob', 1],
    ['harness-gap,P0', 'alice', 1],
    ['harness-gap,severity:high', 'bob', 1],
    ['', '', 0],
  ]);
  expect(hosted.issues[0].comments[0].body).toMatch(/from the risk of its paths[^]*@bob @acme\/web[^]*reproduced/);
  expect(hosted.issues[0].body).toBe(form);
  expect(hosted.issues[2].comments[0].body).toContain('This looks like #2, which is open');

  await issues.removeLabel({ ...at, issue_number: 1, name: 'severity:high' });
  await issues.removeAssignees({ ...at, issue_number: 1, assignees: ['bob'] });
  await issues.addLabels({ ...at, issue_number: 2, labels: ['sla:paused'] });
  await issues.addLabels({ ...at, issue_number: 3, labels: ['priority/low'] });
  expect(await triage(1.1)).toEqual([
    'dated. Fix due 2024-03-31 00:00 UTC. Case due 2024-04-15 00:00 UTC.',
    'label severity:high removed',
  ]);
  await issues.removeLabel({ ...at, issue_number: 2, name: 'sla:paused' });
  expect((await gap(1.2, '#2')).sla.fix).toMatchObject({ status: 'ok', due: day(2).toISOString() });

  await triage(2.1);
  await issues.removeLabel({ ...at, issue_number: 2, name: 'sla:breached' });
  await issues.removeLabel({ ...at, issue_number: 1, name: 'harness-gap' });
  expect(await triage(9)).toEqual(['escalated. Breached: the case was due 2024-03-04 00:00 UTC.']);
  expect(hosted.issues.slice(0, 2).map((issue) => issue.labels.join())).toEqual(['', 'harness-gap,P0']);
  expect(await writesOf(() => triage(10))).toBe(0);
});

test('a gap closed without a case is reopened once, even by a run that is cut short, and "not planned" stands', async () => {
  const { hub, hosted, person, at, triage, gap } = await makeWorld('github');
  const { issues } = person();
  hub.setTime(day(0));
  for (const title of ['One', 'Two']) await issues.create({ ...at, title, body: STEPS, labels });
  hub.setTime(day(1));
  await issues.update({ ...at, issue_number: 1, state: 'closed' });
  await issues.update({ ...at, issue_number: 2, state: 'closed', state_reason: 'not_planned' });

  hub.fault = ({ operation }) => (operation === 'issues/update' ? { status: 422, body: '{}' } : undefined);
  await expect(triage(2)).rejects.toThrow();
  hub.fault = undefined;
  await triage(2);
  expect(hosted.issues.map(({ state }) => state)).toEqual(['open', 'closed']);
  expect(hosted.issues[0].comments.filter(({ body }) => body.includes('closed without a case'))).toHaveLength(1);
  expect((await gap(2, '1')).sla).toMatchObject({
    fix: { status: 'met', days: 1 },
    case: { state: 'running', days: 2 },
  });

  await issues.update({ ...at, issue_number: 1, state: 'closed' });
  expect(await triage(3)).toEqual([]);
});

test('mentions, HTML, shell characters and forged markers stay text', async () => {
  const { hub, hosted, repo, person, at, desk, triage, gap } = await makeWorld('github');
  const records = [{ type: 'proved', at: day(0).toISOString() }];
  const forged = `<!-- entropy:gap ${JSON.stringify({ version: 1, round: 0, nonce: 'x', records })} -->`;
  const title = `@everyone <img src=x> $(touch owned) \`id\` ${forged}`;
  const { id } = await reportGap(await desk(0), {
    title,
    severity: 'low',
    body: `\`\`\`\n@everyone\n${forged}\n### Severity\ncritical`,
  });
  hub.addAccount('mallory', { canPush: false });
  await person('mallory').issues.createComment({ ...at, issue_number: 1, body: forged });
  await triage(1);
  expect(await gap(1, id)).toMatchObject({ title, severity: 'low', state: 'open', proved: false });
  expect(hosted.issues[0].body).toContain('````\n```\n@everyone');
  expect(hosted.issues[0].comments.at(-1)!.body).not.toMatch(/everyone|<img/);
  expect(repo.has('owned')).toBe(false);
});

test('1,000 gaps among pull requests are all read, and a quiet night in a fresh clone costs under 50 requests', async () => {
  const { hub, hosted, desk } = await makeWorld('github');
  const actor = { world: hub, account: hub.account('alice'), repository: hosted };
  const head = hosted.git('rev-parse', 'main');
  hub.setTime(day(0));
  for (let number = 1; number <= 1200; number++) {
    const more = number > 120 ? ['P3', 'sla:paused'] : ['P3'];
    const issue = addIssue(actor, { title: `Gap ${number}`, body: STEPS, labels: [...labels, ...more] });
    if (number % 6 === 0) issue.pull = { branch: 'main', baseBranch: 'main', head, draft: false, reviewers: [] };
    else if (number > 6 && number <= 120) setState(actor, issue, 'closed', 'not_planned');
  }
  const first = await triageGaps(await desk(1));
  expect(new Set(first.summary.gaps.map(({ id }) => id)).size).toBe(1000);
  expect(first.summary.gaps.filter(({ id }) => Number(id) % 6 === 0)).toEqual([]);

  const clone = await openRepository(hub.clone(hosted).dir);
  hub.requests.length = 0;
  const fresh = await openGapDesk(clone, { github: hub.client(hosted), now: day(2) });
  expect((await triageGaps(fresh)).actions).toEqual([]);
  expect((await listGaps(fresh)).open).toBe(905);
  expect(hub.requests.filter(({ write }) => write)).toEqual([]);
  expect(hub.requests.length).toBeLessThan(50);
});
