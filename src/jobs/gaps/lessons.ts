import type { Proposal } from '../../model/change.ts';
import { groupBy } from '../../model/collections.ts';
import type { Gap } from '../../model/gaps/gap.ts';
import { referTo } from '../../model/gaps/tracker.ts';
import type { PullRecord } from '../../model/pull-records.ts';
import { count, shortCommit } from '../../model/words.ts';
import { changedFiles, commitOnto } from '../../refactors/commits.ts';
import { bulletList, escapeMarkdown, inlineCode, paragraphs } from '../../reports/markdown-text.ts';
import { builtInRules } from '../../rules/built-in.ts';
import { commitChanges } from '../../store/state-commits.ts';
import { createArchitecture } from '../../workspace/architecture.ts';
import { gapsWithLessons, lessonMarker } from '../../workspace/lessons.ts';
import { BRANCH_PREFIX } from '../../workspace/own-branches.ts';
import { folderOf, foldersUp, nameOf } from '../../workspace/paths.ts';
import type { GapDesk } from './desk.ts';
import { closedAt } from './proof/merged-fixes.ts';

export const LESSONS_BRANCH = `${BRANCH_PREFIX}lessons`;

const KIND = 'lessons';
const MAX_LESSONS = 15;
const MAX_TEXT = 300;
const MAX_PATHS = 6;

/** Folders that hold domains and name none. */
const CONTAINER = /^(src|lib|app|apps|packages|source|modules|domains|features)$/;

function short(text: string): string {
  const line = text.replace(/\s+/g, ' ').trim();
  return escapeMarkdown(line.length > MAX_TEXT ? `${line.slice(0, MAX_TEXT).replace(/\s\S*$/, '')}…` : line);
}

function pathsOf({ tree }: GapDesk, gap: Gap): string[] {
  return [...new Set([...(gap.proof?.paths ?? []), ...gap.paths])]
    .filter((file) => tree.files.has(file))
    .slice(0, MAX_PATHS);
}

function caseText({ proof, source }: Gap): string {
  const rules = proof?.rules ?? (source && 'rule' in source ? [source.rule] : []);
  if (!proof || rules.length > 0) return `the rule ${rules.map(inlineCode).join(', ')}`;
  const tests = proof.tests.filter(Boolean).slice(0, 3);
  return [inlineCode(proof.file), ...tests.map((name) => `"${short(name)}"`)].join(', ');
}

function lessonText(desk: GapDesk, gap: Gap): string {
  const rule = builtInRules.find(({ id }) => gap.source && 'rule' in gap.source && id === gap.source.rule);
  const cause = gap.proof?.cause ?? rule?.reason ?? 'Changes were merged with findings of this rule.';
  const paths = pathsOf(desk, gap);
  return paragraphs(
    `## ${short(gap.title)}`,
    lessonMarker(gap.id),
    bulletList([
      `Symptom: ${short((!gap.source && gap.form.symptom) || gap.title)}`,
      `Cause: ${short(cause)}`,
      `Case: ${caseText(gap)}`,
      ...(paths.length > 0 ? [`Paths: ${paths.map(inlineCode).join(', ')}`] : []),
      `Gap: ${referTo(gap.id)}${gap.proof ? `, fixed in ${shortCommit(gap.proof.fix)}` : ''}`,
    ]),
  );
}

/** The file of the domain of a gap's first path. Without domains in the settings, its top folder stands in. */
function fileFinder(desk: GapDesk): (gap: Gap) => string {
  const { domainOf } = createArchitecture(desk.settings, desk.tree);
  const taken = new Map([...desk.tree.files.keys()].map((file) => [file.toLowerCase(), file]));
  return (gap) => {
    const [path = ''] = pathsOf(desk, gap);
    const domain =
      nameOf(domainOf(path) ?? '') ||
      folderOf(path)
        .split('/')
        .find((name) => !CONTAINER.test(name));
    const name = domain?.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$|^(readme|index)$/gi, '') || 'general';
    const file = `${desk.settings.gaps.lessons}/${name.toLowerCase()}.md`;
    return taken.get(file.toLowerCase()) ?? file;
  };
}

/** Adds to a file, keeping its line ends. */
function withLessons(file: string, current: string | undefined, lessons: string[]): string {
  const start = current?.trimEnd() || `# Lessons: ${nameOf(file).replace(/\.md$/, '')}`;
  const added = `\n\n${lessons.join('\n\n')}\n`;
  return start + (current?.includes('\r\n') ? added.replaceAll('\n', '\r\n') : added);
}

/** Closing the pull request unmerged declines the lessons of all the gaps that were closed by then. */
function isDeclined(gap: Gap, pulls: readonly PullRecord[]): boolean {
  return pulls.some(
    (pull) =>
      pull.kind === KIND && pull.outcome === 'declined' && Date.parse(pull.closedAt!) >= Date.parse(closedAt(gap)!),
  );
}

/** One commit that adds a lesson for each proven gap that never had one. It is on no branch yet. */
export async function proposeLessons(
  desk: GapDesk,
  gaps: readonly Gap[],
  pulls: readonly PullRecord[],
): Promise<Proposal | undefined> {
  const { repository, head, tree } = desk;
  const proven = gaps.filter((gap) => gap.state === 'closed' && gap.proved && !isDeclined(gap, pulls));
  if (proven.length === 0) return undefined;
  const [taught, fileOf] = [await gapsWithLessons(tree, head, desk.settings.gaps.lessons), fileFinder(desk)];
  const owed = proven
    .filter(({ id }) => !taught.has(id))
    .map((gap) => ({ gap, file: fileOf(gap) }))
    .filter(({ file }) => !foldersUp(file).some((path) => tree.opaque.has(path)))
    .slice(0, MAX_LESSONS);
  if (owed.length === 0) return undefined;
  const byFile = groupBy(owed, ({ file }) => file);
  const current = await tree.read([...byFile.keys()]);
  const changes = [...byFile].map(([file, members]) => {
    const lessons = members.map(({ gap }) => lessonText(desk, gap));
    return [file, withLessons(file, current.get(file)?.toString(), lessons)];
  });
  const title = `Record ${count(owed.length, 'lesson')} from closed gaps`;
  const written = await commitChanges(repository, [head], title, Object.fromEntries(changes));
  const commit = await commitOnto(repository, head, `${written}^{tree}`, title);
  return {
    branch: LESSONS_BRANCH,
    commit,
    base: head,
    kind: KIND,
    area: desk.settings.gaps.lessons,
    title,
    why: 'Coding agents read these lessons before they work. Their text comes from issues and commit messages, so read it as you would any instruction to an agent.',
    findings: [],
    files: await changedFiles(repository, head, commit),
    checks: [{ name: 'Each gap was closed by a proven case or a complete scan', outcome: 'passed' }],
    verified: true,
  };
}
