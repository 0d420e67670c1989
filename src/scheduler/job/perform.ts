import type { Policy } from '../../config/fleet.ts';
import { remediateSchema } from '../../config/remediate.ts';
import type { Settings } from '../../config/schema.ts';
import type { GitHub } from '../../github/client.ts';
import { gitCredentials } from '../../github/git-credentials.ts';
import { diagnosticText } from '../../model/finding.ts';
import { blockersOf } from '../../model/scan-result.ts';
import { openRepository, resolveCommit, type Repository } from '../../workspace/git.ts';
import { confineSettings, loadSettings } from '../../workspace/settings.ts';
import { commitTree } from '../../workspace/tree.ts';
import { cloneUrl } from '../targets.ts';
import { updateClone } from './clone.ts';
import { failureOf, type Failure, type Order, type Success, type Supervisor } from './job.ts';

/** A repository's settings, less what the operator has not allowed. */
export function withinPolicy(settings: Settings, { allowEnv, allowRemediation }: Policy): Settings {
  const allowed = (names: string[]): string[] => names.filter((name) => allowEnv.includes(name));
  const remediate = allowRemediation ? settings.remediate : remediateSchema.parse({});
  return { ...settings, env: allowed(settings.env), remediate: { ...remediate, env: allowed(remediate.env) } };
}

function checkOut({ job: { target }, place, address }: Order, supervisor: Supervisor): Promise<Repository> {
  if (target.kind === 'path') return openRepository(target.name);
  const credentials = async (): Promise<Record<string, string>> =>
    address ? gitCredentials(address.baseUrl, await supervisor.token()) : {};
  return updateClone(cloneUrl(target), place, credentials);
}

async function connect({ job, address, bot }: Order, supervisor: Supervisor): Promise<GitHub | undefined> {
  if (!job.policy.publish || !address) return undefined;
  const { createGitHub } = await import('../../github/client.ts');
  const github = createGitHub({ ...address, token: supervisor.token, budget: supervisor });
  return bot ? { ...github, login: async () => bot } : github;
}

async function nightly(
  repository: Repository,
  github: GitHub | undefined,
  { job, place }: Order,
  supervisor: Supervisor,
): Promise<Success> {
  const install = async (): Promise<void> => {
    supervisor.progress('Installing dependencies');
    const { installDependencies } = await import('./install.ts');
    const skipped = await installDependencies(repository, place.workDir, job.policy);
    if (skipped) supervisor.warn(skipped);
  };
  const { runNightly } = await import('../../jobs/run/nightly.ts');
  // A local checkout is the user's own, and is left as it is.
  const beforeScan = job.target.kind === 'path' ? undefined : install;
  const report = await runNightly(repository, { github, beforeScan, progress: supervisor.progress });
  const [cause] = blockersOf(report);
  if (cause) supervisor.warn(`The scan is incomplete. ${diagnosticText(cause)}`);
  const score = report.score && { value: report.score.value, grade: report.score.grade };
  const outcome = report.unchanged ? 'unchanged' : 'done';
  return { outcome: report.complete ? outcome : 'incomplete', result: { score, breachedGaps: report.gaps?.breached } };
}

async function triage(repository: Repository, github: GitHub | undefined): Promise<Success> {
  const [{ withGapDesk }, { triageGaps }] = await Promise.all([
    import('../../jobs/gaps/desk.ts'),
    import('../../jobs/gaps/triage.ts'),
  ]);
  const commit = await resolveCommit(repository.root, 'HEAD');
  const settings = await loadSettings(await commitTree(repository, commit));
  const { summary } = await withGapDesk(repository, { github, commit, settings }, triageGaps);
  return { outcome: 'done', result: { breachedGaps: summary.breached } };
}

/** The job itself, in its own process: the same code as `entropy run` and `entropy gap triage`. */
export async function performJob(order: Order, supervisor: Supervisor): Promise<Success | Failure> {
  confineSettings((settings) => withinPolicy(settings, order.job.policy));
  try {
    const [repository, github] = await Promise.all([checkOut(order, supervisor), connect(order, supervisor)]);
    return await (order.job.kind === 'nightly'
      ? nightly(repository, github, order, supervisor)
      : triage(repository, github));
  } catch (error) {
    return failureOf(error);
  }
}
