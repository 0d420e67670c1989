import { onTestFinished } from 'vitest';
import { findGap, openGapDesk } from '../../../src/jobs/gaps/desk.ts';
import { triageGaps } from '../../../src/jobs/gaps/triage.ts';
import { DAY } from '../../../src/model/time.ts';
import { openRepository } from '../../../src/workspace/git.ts';
import { startGitHub } from '../../support/github/server.ts';
import type { Routes } from '../../support/github/world.ts';
import { app, makeRepo, type Files } from '../../support/repo.ts';

export const START = Date.parse('2024-03-01T00:00:00Z');
export const day = (days: number) => new Date(START + days * DAY);

export const BUGGY = 'export const total = (prices) => prices.reduce((a, b) => a + b);\n';
export const FIXED = 'export const total = (prices) => prices.reduce((a, b) => a + b, 0);\n';

export const shop = (more: Files = {}): Files => ({
  'package.json': app({ main: 'src/cart/total.js', scripts: { test: 'node --test' } }),
  'src/cart/total.js': BUGGY,
  ...more,
});

export const testFile = (...tests: string[]) =>
  [
    "import assert from 'node:assert';",
    "import test from 'node:test';",
    "import * as cart from '../src/cart/total.js';",
    ...tests,
    '',
  ].join('\n');

export const HOLLOW = "test('adds prices', () => assert.equal(cart.total([1, 2]), 3));";
export const REAL = "test('an empty cart costs nothing', () => assert.equal(cart.total([]), 0));";
export const CASE = 'test/cart.test.js';
export const CHECK = `node --test ${CASE}`;

const routes: Routes = {
  'pulls/list-commits'({ repository, params }) {
    const { head, lastBase } = repository.issues[params.pull_number - 1].pull!;
    const subjects = repository.git('log', '--reverse', '--format=%s', `${lastBase}..${head}`).split('\n');
    return subjects.map((message) => ({ commit: { message } }));
  },
};

/** A repository whose gaps live on one of the two trackers, on a clock that the test sets. */
export async function makeWorld(tracker: string, files = shop()) {
  const repo = makeRepo(files);
  const repository = await openRepository(repo.dir);
  const hub = await startGitHub({ routes });
  onTestFinished(hub.close);
  const hosted = hub.host(repo);
  const client = (login?: string) => (tracker === 'github' ? hub.client(hosted, login) : undefined);
  const desk = (days: number, login?: string) => {
    hub.setTime(day(days));
    return openGapDesk(repository, { github: client(login), now: day(days) });
  };
  /** What a triage did, a line each. */
  const triage = async (days: number) => (await triageGaps(await desk(days))).actions.map(({ did }) => did);
  const stateTip = () => repo.git('for-each-ref', '--format=%(objectname)', 'refs/heads/entropy-state');
  return {
    repo,
    repository,
    hub,
    hosted,
    client,
    desk,
    triage,
    gap: async (days: number, id: string) => findGap(await desk(days), id),
    /** The number of writes that some work makes, to GitHub and to the state branch. */
    async writesOf(work: () => Promise<unknown>) {
      const before = stateTip();
      hub.takeWrites();
      await work();
      return hub.takeWrites().length + Number(stateTip() !== before);
    },
    /** Calls to GitHub's issues as a person. */
    person: (login = 'alice') => hub.client(hosted, login).api,
    at: { owner: hosted.owner, repo: hosted.name },
  };
}
