/** What GitHub knows about one commit of a pull request, and what of it counts. Bots' logins end in `[bot]`. */

export interface ReportedCheck {
  /** Among check runs, and among commit statuses, later ones have larger ids. */
  id: number;
  name: string;
  commit: string;
  /** The slug of the app that reported it. */
  app?: string;
  /** For a commit status, the account that reported it. */
  login?: string;
  /** `pending`, or the conclusion: `success`, `failure`, `skipped`, `timed_out` and so on. */
  state: string;
}

export interface CheckVerdict {
  name: string;
  /** `missing`, or the state of the newest report that counts. Only `success` satisfies the gate. */
  state: string;
  note?: string;
}

export interface Review {
  author: string;
  byPerson: boolean;
  /** The author may write to the repository. */
  trusted: boolean;
  commit: string | undefined;
  state: string;
  body: string;
}

export interface ThreadComment {
  author: string;
  /** Also true for an account that was deleted, since we cannot know. */
  byPerson: boolean;
  /** The commit that it was written on. */
  commit: string | undefined;
  body: string;
}

export interface Thread {
  id: string;
  file: string;
  line: number;
  comments: ThreadComment[];
}

export interface Feedback {
  /** Oldest first. */
  reviews: Review[];
  /** The unresolved ones. */
  threads: Thread[];
}

export interface ExpectedCheck {
  name: string;
  app: string;
  login?: string;
}

export const withoutBot = (login: string): string => login.toLowerCase().replace(/\[bot\]$/, '');

function isFrom({ app, login }: ExpectedCheck, check: ReportedCheck): boolean {
  if (login) return check.login?.toLowerCase() === login.toLowerCase();
  return check.app?.toLowerCase() === withoutBot(app);
}

/** The newest report of that name, on this commit, from the expected source. */
export function judgeCheck(expected: ExpectedCheck, checks: readonly ReportedCheck[], head: string): CheckVerdict {
  const { name } = expected;
  const named = checks.filter((check) => check.name === name && check.commit === head);
  const inOrder = named.filter((check) => isFrom(expected, check)).sort((a, b) => a.id - b.id);
  // An app may report both a check run and a commit status. Neither outranks the other.
  const states = [...new Map(inOrder.map(({ login, state }) => [login === undefined, state])).values()];
  if (states.length > 0) return { name, state: states.find((state) => state !== 'success') ?? 'success' };
  const other = named[0];
  if (!other) return { name, state: 'missing' };
  const source = other.app ?? other.login ?? 'an unknown app';
  return {
    name,
    state: 'missing',
    note: `The one from ${source} does not count: ${expected.login ?? expected.app} is expected.`,
  };
}

export const isAwaited = ({ state }: CheckVerdict): boolean => state === 'missing' || state === 'pending';

/** Each reviewer's last word. A comment changes nothing, and a dismissal withdraws it. */
function standingReviews(reviews: readonly Review[]): Review[] {
  const decisions = reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING');
  return [...new Map(decisions.map((review) => [review.author, review])).values()];
}

export interface Approval {
  state: 'approved' | 'stale' | 'missing' | 'changes-requested';
  by?: string;
  commit?: string;
}

/** Whether a person with write access, other than the author, approved this commit, and none objects. */
export function judgeApproval(reviews: readonly Review[], head: string, author: string | undefined): Approval {
  const standing = standingReviews(reviews).filter((one) => one.byPerson && one.trusted && one.author !== author);
  const objection = standing.find(({ state }) => state === 'CHANGES_REQUESTED');
  if (objection) return { state: 'changes-requested', by: objection.author };
  const approvals = standing.filter(({ state }) => state === 'APPROVED');
  const approval = approvals.find(({ commit }) => commit === head) ?? approvals.at(-1);
  if (!approval) return { state: 'missing' };
  return { state: approval.commit === head ? 'approved' : 'stale', by: approval.author, commit: approval.commit };
}

export interface ReviewFinding {
  /** Absent for a review that asks for changes as a whole. */
  file?: string;
  line?: number;
  text: string;
}

/** A login given without `[bot]` means the bot too, or its findings would go unseen. */
export function isSaidBy(login: string): (post: { author: string }) => boolean {
  return ({ author }) => [login, `${login}[bot]`].some((name) => name.toLowerCase() === author.toLowerCase());
}

/** What the agent said of this commit and nobody has resolved. Other accounts' replies are left out. */
export function openFindings(agent: string, { threads, reviews }: Feedback, head: string): ReviewFinding[] {
  const isAgent = isSaidBy(agent);
  const inline = threads.flatMap(({ file, line, comments }) => {
    const said = comments.filter(isAgent);
    // A comment whose commit GitHub no longer gives may be about this one.
    if (!said.some(({ commit = head }) => commit === head)) return [];
    return [{ file, line, text: said.map(({ body }) => body).join('\n\n') }];
  });
  const overall = standingReviews(reviews)
    .filter((review) => isAgent(review) && review.state === 'CHANGES_REQUESTED' && (review.commit ?? head) === head)
    .map(({ body }) => ({ text: body || 'Changes requested.' }));
  return [...inline, ...overall];
}

export function onlyBotsSpoke({ comments }: Thread): boolean {
  return comments.length > 0 && !comments.some(({ byPerson }) => byPerson);
}
