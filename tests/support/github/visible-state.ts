import type { HostedRepository } from './world.ts';

/** All that a person could see of a hosted repository, apart from the state branch's history. */
export function visibleState(hosted: HostedRepository) {
  const issues = hosted.issues.map(({ title, body, state, labels, comments, pull }) => ({
    title,
    body,
    state,
    labels,
    comments: comments.map((comment) => comment.body),
    pull: pull && { ...pull, lastBase: undefined },
  }));
  const branches = hosted.git(
    'for-each-ref',
    '--format=%(refname) %(objectname)',
    'refs/heads/main',
    'refs/heads/entropy',
  );
  const records = hosted.git('show', 'entropy-state:pull-requests.json');
  return JSON.parse(JSON.stringify({ issues, branches, records }).replaceAll(hosted.url, 'URL'));
}
