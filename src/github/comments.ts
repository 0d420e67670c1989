import type { RestEndpointMethodTypes } from '@octokit/rest';
import { createOnce } from './api.ts';
import type { GitHub } from './client.ts';
import { isBy, markerLine, sameText, type Marker, type Post } from './markers.ts';

export interface Comment extends Post {
  id: number;
  createdAt: string;
}

function toComment(data: RestEndpointMethodTypes['issues']['getComment']['response']['data']): Comment {
  const { id, html_url: url, user, body = '', created_at: createdAt } = data;
  return { id, url, author: user?.login, body, createdAt };
}

/** The comments on an issue or a pull request, oldest first. */
export async function listComments({ api, at }: GitHub, number: number): Promise<Comment[]> {
  return (await api.paginate(api.issues.listComments, { ...at, issue_number: number, per_page: 100 })).map(toComment);
}

async function findSameMarker(github: GitHub, number: number, body: string): Promise<Comment | undefined> {
  const [comments, login] = await Promise.all([listComments(github, number), github.login()]);
  return comments.find((comment) => isBy(comment, login) && markerLine(comment.body) === markerLine(body));
}

/** `body` comes from `Marker.write`, with data that no other comment there has: that finds it after a lost reply. */
export function createComment(github: GitHub, number: number, body: string): Promise<Comment> {
  return createOnce(
    async () => toComment((await github.api.issues.createComment({ ...github.at, issue_number: number, body })).data),
    () => findSameMarker(github, number, body),
  );
}

/** Posts `body` unless we already posted a comment with the same marker and data. */
export async function commentOnce(github: GitHub, number: number, body: string): Promise<Comment> {
  return (await findSameMarker(github, number, body)) ?? createComment(github, number, body);
}

/** Keeps our one comment of this kind, edited in place, and writes nothing when it already says this. */
export async function upsertComment<Data>(
  github: GitHub,
  number: number,
  marker: Marker<Data>,
  data: Data,
  text: string,
): Promise<Comment> {
  const body = marker.write(data, text);
  const [comments, login] = await Promise.all([listComments(github, number), github.login()]);
  const ours = comments.find((comment) => marker.read(comment, login) !== undefined);
  if (!ours) return createComment(github, number, body);
  if (sameText(ours.body, body)) return ours;
  return toComment((await github.api.issues.updateComment({ ...github.at, comment_id: ours.id, body })).data);
}
