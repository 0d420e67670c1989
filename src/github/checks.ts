import { hashOf } from '../model/hash.ts';
import { withoutBot, type ReportedCheck } from '../model/review.ts';
import { createOnce } from './api.ts';
import type { GitHub } from './client.ts';

export interface CheckReport {
  name: string;
  commit: string;
  passed: boolean;
  /** One line. */
  title: string;
  /** Markdown. */
  summary: string;
  detailsUrl: string;
  annotations: { file: string; line: number; failing: boolean; title: string; message: string }[];
}

/** GitHub's limits. */
const MAX_ANNOTATIONS = 50;
const MAX_DESCRIPTION = 140;

/** Ours carry a hash of what they say, which keeps a second run from saying it again. */
type ListedCheck = ReportedCheck & { says: string };

async function listCheckRuns({ api, at }: GitHub, commit: string): Promise<ListedCheck[]> {
  // The default filter drops earlier runs only within a suite, so we take all and choose ourselves.
  const runs = await api.paginate(api.checks.listForRef, { ...at, ref: commit, filter: 'all', per_page: 100 });
  return runs.map((run) => ({
    id: run.id,
    name: run.name,
    commit: run.head_sha,
    app: run.app?.slug,
    state: (run.status === 'completed' && run.conclusion) || 'pending',
    says: run.external_id ?? '',
  }));
}

async function listStatuses({ api, at }: GitHub, commit: string): Promise<ListedCheck[]> {
  const statuses = await api.paginate(api.repos.listCommitStatusesForRef, { ...at, ref: commit, per_page: 100 });
  return statuses.map(({ id, context, creator, state, description }) => ({
    id,
    name: context,
    commit,
    app: creator?.type === 'Bot' ? withoutBot(creator.login) : undefined,
    login: creator?.login ?? 'ghost',
    state,
    says: `${state} ${description}`,
  }));
}

/** Check runs and commit statuses. */
export async function listChecks(github: GitHub, commit: string): Promise<ReportedCheck[]> {
  return (await Promise.all([listCheckRuns(github, commit), listStatuses(github, commit)])).flat();
}

function newest(checks: ListedCheck[]): ListedCheck | undefined {
  return checks.toSorted((a, b) => a.id - b.id).at(-1);
}

async function reportCheckRun(github: GitHub, app: string, report: CheckReport): Promise<void> {
  const says = hashOf(report);
  const isReported = async (): Promise<true | undefined> => {
    const runs = await listCheckRuns(github, report.commit);
    return newest(runs.filter((run) => run.name === report.name && run.app === app))?.says === says || undefined;
  };
  const annotations = report.annotations.slice(0, MAX_ANNOTATIONS).map(({ file, line, failing, title, message }) => ({
    path: file,
    start_line: line,
    end_line: line,
    annotation_level: failing ? ('failure' as const) : ('warning' as const),
    title,
    message,
  }));
  const create = async (): Promise<true> => {
    await github.api.checks.create({
      ...github.at,
      name: report.name,
      head_sha: report.commit,
      external_id: says,
      details_url: report.detailsUrl,
      status: 'completed',
      conclusion: report.passed ? 'success' : 'failure',
      output: { title: report.title, summary: report.summary, annotations },
    });
    return true;
  };
  if (!(await isReported())) await createOnce(create, isReported);
}

async function reportStatus(github: GitHub, login: string, report: CheckReport): Promise<void> {
  const state = report.passed ? 'success' : 'failure';
  const description = report.title.slice(0, MAX_DESCRIPTION);
  const last = newest((await listStatuses(github, report.commit)).filter(({ name }) => name === report.name));
  if (last?.login === login && last.says === `${state} ${description}`) return;
  const status = {
    sha: report.commit,
    context: report.name,
    state,
    description,
    target_url: report.detailsUrl,
  } as const;
  await github.api.repos.createCommitStatus({ ...github.at, ...status });
}

/** Reports a check run, or a commit status when our account is a person's, since only apps may make check runs. */
export async function reportCheck(github: GitHub, report: CheckReport): Promise<void> {
  const login = await github.login();
  if (login.endsWith('[bot]')) await reportCheckRun(github, withoutBot(login), report);
  else await reportStatus(github, login, report);
}
