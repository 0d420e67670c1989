import type { MergedChange } from '../../model/gaps/tracker.ts';
import type { GitHub } from '../client.ts';
import { toPull } from '../pulls.ts';

const MAX_PAGES = 10;

async function subjectsOf({ api, at }: GitHub, number: number): Promise<string[]> {
  const commits = await api.paginate(api.pulls.listCommits, { ...at, pull_number: number, per_page: 100 });
  return commits.map(({ commit }) => commit.message.split('\n', 1)[0]!);
}

/** Reads closed pull requests from the one last changed, until they are older than `time`. */
export async function listMergedSince(github: GitHub, time: string): Promise<MergedChange[]> {
  const { api, at } = github;
  const query = { ...at, state: 'closed', sort: 'updated', direction: 'desc', per_page: 100 } as const;
  let pages = 0;
  const pulls = await api.paginate(api.pulls.list, query, ({ data }, done) => {
    if (++pages === MAX_PAGES || data.some((pull) => Date.parse(pull.updated_at) < Date.parse(time))) done();
    return data;
  });
  const { defaultBranch } = await github.details();
  return pulls.map(toPull).flatMap(({ number, title, body, baseBranch, mergedAt, mergeCommit }) => {
    if (!mergedAt || !mergeCommit || baseBranch !== defaultBranch) return [];
    const subjects = (): Promise<string[]> => subjectsOf(github, number);
    return [{ commit: mergeCommit, at: new Date(mergedAt).toISOString(), text: `${title}\n\n${body}`, subjects }];
  });
}
