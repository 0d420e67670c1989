// Publishing alone, with changes made by hand, so that many nights cost little.
import { execFileSync } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { settingsSchema } from '../../src/config/schema.ts';
import type { GitHub } from '../../src/github/client.ts';
import { findBase } from '../../src/jobs/pulls/base.ts';
import { openGitHubOutlet } from '../../src/jobs/run/github-outlet.ts';
import { openState } from '../../src/store/state-branch.ts';
import { openRepository } from '../../src/workspace/git.ts';
import { OUR_IDENTITY } from '../../src/workspace/own-branches.ts';
import { commitTree } from '../../src/workspace/tree.ts';
import { reviewRoutes } from './github/review-routes.ts';
import { startGitHub, type StandIn } from './github/server.ts';
import type { HostedRepository } from './github/world.ts';
import { makeRepo, TEST_ENV, type Files } from './repo.ts';

const DATE = '2024-01-02T00:00:00Z';

export const branchOf = (name: string) => `entropy/dead-code/${name}`;

const findingIn = (name: string) => ({
  rule: 'dead/file',
  file: `${name}.js`,
  line: 1,
  message: `${name} is dead.`,
  fingerprint: `print-${name}`,
  shape: `shape-${name}`,
});

/** Deletes `NAME.js`, as the same commit each time. */
function propose(dir: string, base: string, name: string, verified: boolean) {
  const env = { ...TEST_ENV, ...OUR_IDENTITY, GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE };
  const script = `git ls-tree ${base} | grep -v '\t${name}.js$' | git mktree | xargs git commit-tree -p ${base} -m ${name}`;
  return {
    branch: branchOf(name),
    commit: execFileSync('sh', ['-c', script], { cwd: dir, env, encoding: 'utf8' }).trim(),
    base,
    kind: 'dead-code',
    area: name,
    title: `Delete ${name}`,
    why: 'Nothing uses it.',
    findings: [findingIn(name)],
    files: [{ file: `${name}.js`, added: 0, removed: 1, deleted: true }],
    checks: [{ name: 'npm test', outcome: verified ? 'passed' : 'unavailable' }],
    verified,
  };
}

export interface NightOptions {
  settings?: object;
  /** Days after the first night. */
  day?: number;
  verified?: boolean;
  /** False stands for an incomplete scan. */
  scanned?: boolean;
  github?: GitHub;
  /** Runs while the changes would be verified. */
  meanwhile?: () => unknown;
}

/** One night from a fresh shallow clone, on which the named files are dead and their deletions proposed. */
export async function publishNight(
  hub: StandIn,
  hosted: HostedRepository,
  names: string[],
  options: NightOptions = {},
) {
  const { day = 0, verified = true, scanned = true, github = hub.client(hosted) } = options;
  const now = new Date(Date.UTC(2030, 0, 1 + day));
  hub.setTime(now);
  const repository = await openRepository(hub.clone(hosted, '--depth=1').dir);
  const settings = settingsSchema.parse({ pullRequests: options.settings }).pullRequests;
  const target = await findBase(repository, github, settings);
  const state = await openState(repository, github.remote(repository));
  const outlet = await openGitHubOutlet({ repository, github, state, settings, ...target, now });
  await options.meanwhile?.();

  const proposals: any[] = names.map((name) => propose(repository.root, target.base, name, verified));
  const project = { tree: await commitTree(repository, target.base) };
  const analysis: any = scanned ? { project, result: { findings: [], accepted: names.map(findingIn) } } : undefined;
  const delivery = await outlet.deliver({
    proposals,
    analysis,
    confirmed: new Set(verified ? names.map(branchOf) : []),
  });
  await delivery.show({ ...delivery, commit: target.base, score: { value: 50, grade: 'F', debt: 9 } } as any);
  const actions = delivery.pulls.map(({ branch, action }) => `${branch.split('/').at(-1)} ${action}`);
  return { actions, waiting: delivery.waiting.map(({ title, reason }) => `${title}: ${reason}`) };
}

export async function hostShop(files: Files = {}) {
  const hub = await startGitHub({ routes: reviewRoutes });
  onTestFinished(hub.close);
  const sources = Object.fromEntries([...'abcdefg'].map((name) => [`${name}.js`, `${name}\n`]));
  const repo = makeRepo({ ...sources, CODEOWNERS: `* @${hub.account('maintainer').login}\n`, ...files });
  const hosted = hub.host(repo);
  return { hub, repo, hosted, ...asMaintainer(hub, hosted, repo) };
}

export function asMaintainer(hub: StandIn, hosted: HostedRepository, repo: ReturnType<typeof makeRepo>) {
  const { api, at } = hub.client(hosted, 'maintainer');
  const dashboard = () => hosted.issues.find(({ title }) => title === 'Entropy dashboard')!;
  return {
    dashboard,
    /** The newest pull request from a branch. */
    pullFrom: (branch: string) => hosted.issues.findLast(({ pull }) => pull?.branch === branch)!,
    setState: (number: number, state: 'open' | 'closed') => api.pulls.update({ ...at, pull_number: number, state }),
    tick(box: string) {
      const body = dashboard().body.replace(`[ ] <!-- ${box} `, `[x] <!-- ${box} `).replaceAll('\n', '\r\n');
      return api.issues.update({ ...at, issue_number: dashboard().number, body });
    },
    /** Commits on top of a hosted branch, and pushes there or to another. */
    push(from: string, files: Files, to = from, date?: string) {
      repo.git('fetch', '-q', hosted.dir, from);
      repo.git('checkout', '-q', '--detach', 'FETCH_HEAD');
      const commit = repo.commit(files, 'Work by hand', date);
      repo.git('push', '-q', hosted.dir, `HEAD:refs/heads/${to}`);
      return commit;
    },
    openPull: (head: string, body = '') => api.pulls.create({ ...at, head, base: 'main', title: 'Mine', body }),
  };
}
