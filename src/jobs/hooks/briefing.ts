import type { Settings } from '../../config/schema.ts';
import { recordsOf, roundOf } from '../../model/gaps/ticket.ts';
import { count, listOf } from '../../model/words.ts';
import { readLocalTickets } from '../../store/local-gaps.ts';
import { openState } from '../../store/state-branch.ts';
import { findCommit, uncommittedPaths } from '../../workspace/git.ts';
import { readCommits } from '../../workspace/history.ts';
import { gapsWithLessons, readLessons, relevantLessons } from '../../workspace/lessons.ts';
import { loadSettings } from '../../workspace/settings.ts';
import type { Tree } from '../../workspace/tree.ts';
import { owedText, findOwedFixes } from './owed.ts';

/** Commits whose files count as the work at hand, beside the uncommitted ones. */
const RECENT_COMMITS = 5;
const MAX_WORKED_ON = 500;

const MAX_LESSON = 1200;
const LESSONS_BUDGET = 5000;

function layerMap({ layers, domains, providers, custom }: Settings): string {
  const lines = layers.map(({ name, paths, packages }, index) => {
    const only = packages.length > 0 ? `; only this layer imports ${packages.join(', ')}` : '';
    return `${index + 1}. ${name}: ${listOf(paths, 8)}${only}`;
  });
  return [
    layers.length > 0 && `Layers. A file may import its own layer and earlier ones.\n${lines.join('\n')}`,
    domains.length > 0 && `Domains (${listOf(domains, 10)}) reach one another only through their index file.`,
    providers.length > 0 && `Providers (${listOf(providers, 10)}) are open to all.`,
    custom.length > 0 &&
      `House rules: ${listOf(
        custom.map(({ id }) => id),
        20,
      )}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Those about the files at hand come first, then the newest of each file, for as long as there is room. */
async function lessonsText(tree: Tree, folder: string, head: string | undefined): Promise<string> {
  const lessons = await readLessons(tree, folder);
  if (lessons.length === 0) return '';
  const commits = head ? await readCommits(tree.root, [`-${RECENT_COMMITS}`, head]) : [];
  const uncommitted = (await uncommittedPaths(tree.root)).slice(0, MAX_WORKED_ON).map(({ file }) => file);
  const committed = commits.flatMap(({ files }) => files).slice(0, MAX_WORKED_ON);
  const ordered = [uncommitted, committed].flatMap((files) => relevantLessons(lessons, files));
  let room = LESSONS_BUDGET;
  const shown = [...new Set([...ordered, ...lessons.toReversed()])]
    .map(({ text }) => text.slice(0, MAX_LESSON))
    .filter((text) => (room -= text.length) >= 0);
  const files = listOf([...new Set(lessons.map(({ file }) => file))], 15);
  const rest = lessons.length - shown.length;
  const more =
    rest > 0 ? [`${count(rest, 'more lesson')} in ${files}. Read those of a domain before you change it.`] : [];
  return [`Lessons from earlier failures, kept in ${folder}/:`, ...shown, ...more].join('\n\n');
}

/** Only gaps on the state branch: a hook makes no request. */
async function untaughtText(tree: Tree, folder: string, head: string): Promise<string> {
  const tickets = await readLocalTickets(await openState(tree));
  const proven = tickets.filter((ticket) => recordsOf(ticket, 'proved', roundOf(ticket)).length > 0);
  const taught = proven.length > 0 ? await gapsWithLessons(tree, head, folder) : undefined;
  const ids = proven.map(({ id }) => id).filter((id) => !taught?.has(id));
  if (ids.length === 0) return '';
  return `A lesson is still owed for ${listOf(ids)}. "entropy run" drafts it on the branch entropy/lessons.`;
}

/** What an agent should know before it works, and again once its context was compacted. */
export async function briefing(tree: Tree): Promise<string> {
  const [settings, head] = await Promise.all([loadSettings(tree), findCommit(tree.root, 'HEAD')]);
  const folder = settings.gaps.lessons;
  const [fixes, untaught, lessons] = await Promise.all([
    findOwedFixes(tree, folder),
    head && untaughtText(tree, folder, head),
    lessonsText(tree, folder, head),
  ]);
  return [fixes.length > 0 && owedText(fixes, folder), untaught, layerMap(settings), lessons]
    .filter(Boolean)
    .join('\n\n');
}
