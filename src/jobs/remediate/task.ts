import type { Finding } from '../../model/finding.ts';
import type { Gap } from '../../model/gaps/gap.ts';
import { referTo } from '../../model/gaps/tracker.ts';
import type { ReviewFinding } from '../../model/review.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { folderOf, isWithin } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import { isTestFile } from '../../workspace/roles.ts';

/** A piece of work for an agent. */
export interface Task {
  /** Such as `finding-3fa9c1d2`. It names the branch. */
  id: string;
  title: string;
  /** The commit's subject, when the title holds a stranger's text that GitHub would act on. */
  subject?: string;
  /** The line by which merging closes a gap. */
  closes?: string;
  description: string;
  instruction: string;
  /** The files that it is about. */
  files: string[];
  /** What the implementer may change. */
  scope: Scope;
  /** The findings that must be gone. */
  fixes: Finding[];
  /** Files of which the diff must change at least one. */
  mustChange?: string[];
  /** A tester must first show the fault with a failing case. */
  needsCase?: boolean;
}

export interface Scope {
  /** As the agent is told it, a line each. */
  lines: string[];
  allows(file: string, isNew: boolean): boolean;
}

/** Past this many, importers are told as a kind and not by name. */
const MAX_NAMED = 30;

const distinct = (files: readonly string[]): string[] => [...new Set(files)].sort();

/** The files, those that import them, and new source files: a fix may change a signature, or move code out. */
function around(project: Project, files: readonly string[]): Scope {
  const importers = distinct(files.flatMap((file) => project.graph.edgesTo(file).map(({ from }) => from)));
  const allowed = new Set([...files, ...importers.filter((file) => project.roleOf(file) !== 'config')]);
  const folders = distinct(files.filter((file) => project.modules.has(file)).map(folderOf));
  const isWellPlaced = (file: string): boolean =>
    project.layerOf(file) !== undefined || folders.some((folder) => isWithin(file, folder));
  const places = [
    ...folders.map((folder) => `${folder || '.'}/`),
    ...(project.settings.layers.length > 0 ? ['a layer'] : []),
  ];
  return {
    lines: [
      ...(allowed.size > MAX_NAMED ? [...files, 'The files that import these'] : allowed),
      ...(folders.length > 0 ? [`New source files in ${places.join(' or ')}`] : []),
    ],
    allows: (file, isNew) =>
      allowed.has(file) || (isNew && folders.length > 0 && project.roleOf(file) === 'source' && isWellPlaced(file)),
  };
}

export const TESTER_SCOPE: Scope = { lines: ['Test files and their fixtures, and nothing else'], allows: isTestFile };

export const findingTaskId = ({ fingerprint }: Finding): string => `finding-${fingerprint}`;

export function findingTask(project: Project, finding: Finding): Task {
  const { rule, file, line, symbol, message, related = [], evidence = [] } = finding;
  const files = distinct([file, ...related.map((place) => place.file)]);
  const places = related.map((place) => `See also ${place.file}:${place.line}.`);
  return {
    id: findingTaskId(finding),
    title: `Fix ${rule} in ${symbol ? `${symbol}, ` : ''}${file}`,
    description: [`${file}:${line}: ${message}`, ...evidence, ...places].join('\n'),
    instruction: finding.fix,
    files,
    scope: around(project, files),
    fixes: [finding],
  };
}

/** A gap's paths say where the fault showed, which need not be where its cause is, so all source is open. */
export function gapTask(project: Project, gap: Gap): Task {
  return {
    id: `gap-${gap.id.replace(/[^\w-]/g, '').toLowerCase()}`,
    title: `Fix gap ${referTo(gap.id)}: ${gap.title}`,
    subject: `Fix gap ${referTo(gap.id)}`,
    closes: `Closes ${referTo(gap.id)}`,
    description: [gap.title, gap.ticket.body.replace(/<!--[^]*?-->/g, '').trim()].join('\n\n'),
    instruction: 'Show the fault with a test that fails today, then remove its cause.',
    files: gap.paths,
    scope: { lines: ['Source files, and no test'], allows: (file) => project.roleOf(file) === 'source' },
    fixes: [],
    needsCase: true,
  };
}

export function reviewTask(project: Project, number: number, findings: ReviewFinding[], changed: string[]): Task {
  const named = distinct(findings.flatMap(({ file }) => file ?? []));
  const near = around(project, distinct([...named, ...changed]));
  return {
    id: `pr-${number}`,
    title: `Address the review of pull request ${number}`,
    description: findings.map(({ file, line, text }) => (file ? `${file}:${line}: ${text}` : text)).join('\n\n'),
    instruction: 'Remove the cause of each review finding.',
    files: named.length > 0 ? named : changed,
    scope: {
      lines: [...near.lines, 'New test files'],
      allows: (file, isNew) => near.allows(file, isNew) || (isNew && isTestFile(file)),
    },
    fixes: [],
    mustChange: named.length > 0 ? named : changed,
  };
}

/** Adds the user's own globs to what the implementer may change. They never open a gap's tests to it. */
export function widened(task: Task, globs: readonly string[]): Task {
  const isAllowed = globMatcher(globs);
  const allows: Scope['allows'] = (file, isNew) =>
    task.scope.allows(file, isNew) || (isAllowed(file) && !(task.needsCase && isTestFile(file)));
  return { ...task, scope: { lines: [...task.scope.lines, ...globs], allows } };
}
