import { sum } from '../model/collections.ts';
import { writtenByNewer } from '../model/errors.ts';
import { git } from './git.ts';
import { folderOf, isWithin, nameOf } from './paths.ts';
import { readTexts, type Tree } from './tree.ts';

/** One `##` section of a file in the lessons folder, whether a closed gap or a person wrote it. */
export interface Lesson {
  file: string;
  /** Its Markdown, heading included. */
  text: string;
  paths: string[];
  /** The gap that it came from. */
  gap?: string;
}

const MARKER = /^<!-- entropy:lesson v(\d+) gap (\S+) -->\n?/m;

export const lessonMarker = (gap: string): string => `<!-- entropy:lesson v1 gap ${gap} -->`;

function toLesson(file: string, section: string): Lesson {
  const [, version, gap] = MARKER.exec(section) ?? [];
  if (Number(version) > 1) throw writtenByNewer(`A lesson in ${file}`);
  const listed = /^[-*_ ]*(?:paths?|files?)[*_]*:[*_]*(.*(?:\n\s+[-*] .*)*)/im.exec(section)?.[1] ?? '';
  const paths = [...listed.matchAll(/`([^`]+)`|[\w.@][^\s,`]*/g)].map(([word, quoted]) =>
    (quoted ?? word).replace(/^\.\/|\/?\*.*|[/.]$/g, ''),
  );
  return { file, text: section.replace(MARKER, '').trim(), paths: paths.filter(Boolean), gap };
}

/** A file with no `##` heading is one lesson. */
function sectionsOf(text: string): string[] {
  const parts = text.replace(/\r\n?/g, '\n').split(/^(?=## )/m);
  const sections = parts.filter((part) => part.startsWith('## '));
  return sections.length > 0 ? sections : parts.filter((part) => /^[^#\s]/m.test(part));
}

export async function readLessons(tree: Tree, folder: string): Promise<Lesson[]> {
  const files = [...tree.files.keys()].filter(
    (file) => isWithin(file, folder) && /\.(md|markdown)$/i.test(file) && !/^(readme|index)\./i.test(nameOf(file)),
  );
  const texts = await readTexts(tree, files);
  return [...texts].flatMap(([file, text]) => sectionsOf(text).map((section) => toLesson(file, section)));
}

/** The gaps that have a lesson, or once had one: a lesson that a person removed is not proposed again. */
export async function gapsWithLessons(tree: Tree, commit: string, folder: string): Promise<Set<string>> {
  const log = ['--literal-pathspecs', 'log', '--format=', '--patch', '-U0', '--no-color', '--no-ext-diff'];
  const [lessons, patches] = await Promise.all([
    readLessons(tree, folder),
    git(tree.root, [...log, commit, '--', folder]),
  ]);
  const earlier = patches.split(/\r?\n/).map((line) => MARKER.exec(line.slice(1))?.[2]);
  return new Set([...lessons.map(({ gap }) => gap), ...earlier].filter((gap) => gap !== undefined));
}

function closeness(lessonPath: string, file: string): number {
  if (isWithin(file, lessonPath)) return 4;
  return folderOf(lessonPath) !== '' && isWithin(file, folderOf(lessonPath)) ? 1 : 0;
}

/** The lessons about these files or their neighbours, the closest first. */
export function relevantLessons(lessons: readonly Lesson[], files: readonly string[]): Lesson[] {
  const weightOf = ({ paths }: Lesson): number =>
    sum(paths.map((path) => files.reduce((best, file) => Math.max(best, closeness(path, file)), 0)));
  return lessons
    .map((lesson) => ({ lesson, weight: weightOf(lesson) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight)
    .map(({ lesson }) => lesson);
}
