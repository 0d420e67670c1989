/** What the `docs/` rules know of the repository's paths. */
import { posix } from 'node:path';
import { append } from '../../model/collections.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { folderOf, foldersUp, isWithin, joinPath, nameOf } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import type { ProjectContext, Rule } from '../rule.ts';

export interface KnownPaths {
  /** A file or a folder. */
  has(path: string): boolean;
  /** It may well exist where we cannot see: git ignores it, or it lies behind a link or in a submodule. */
  isUnseen(path: string): boolean;
  /** The paths with this last part, in any letter case. */
  named(name: string): readonly string[];
}

/** Notes each .gitignore as globs from the root, since documents rightly name what a build makes. */
export const ignoredPaths: Rule<string> = {
  id: 'docs/ignored-paths',
  severity: 'off',
  summary: 'Notes what git ignores, for the rules that need it.',
  reason: 'It reports nothing itself.',
  roles: ['other'],
  read({ file, text, note }) {
    if (nameOf(file) !== '.gitignore') return;
    for (const line of text.split('\n').map((each) => each.trim().replace(/\/\*?$/, ''))) {
      if (line === '' || /^[#!]/.test(line)) continue;
      const glob = joinPath(folderOf(file), line.includes('/') ? '' : '**', line);
      note(glob);
      if (glob.endsWith('*')) note(`${glob}/**`);
    }
  },
};

function listPaths({ project: { tree }, notesOf }: ProjectContext): KnownPaths {
  const all = new Set(['']);
  const byName = new Map<string, string[]>();
  for (const file of [...tree.files.keys(), ...tree.opaque.keys()]) {
    for (let path = file; !all.has(path); path = folderOf(path)) {
      all.add(path);
      append(byName, nameOf(path).toLowerCase(), path);
    }
  }
  let isIgnored: ((path: string) => boolean) | undefined;
  return {
    has: (path) => all.has(path),
    named: (name) => byName.get(name.toLowerCase()) ?? [],
    isUnseen(path) {
      if (isWithin(path, '..') || /(?:^|\/)(?:node_modules|\.git)(?:\/|$)/.test(path)) return true;
      isIgnored ??= globMatcher([...notesOf(ignoredPaths).values()].flat());
      return foldersUp(path).some((folder) => tree.opaque.has(folder)) || isIgnored(path);
    },
  };
}

const known = new WeakMap<Project, KnownPaths>();

/** For rules that have `ignoredPaths` among their `needs`. */
export function pathsIn(context: ProjectContext): KnownPaths {
  if (!known.has(context.project)) known.set(context.project, listPaths(context));
  return known.get(context.project)!;
}

/** Names the file that was probably meant and, for a link, how to write it from the document `linkFrom`. */
export function repairHint(paths: KnownPaths, missing: string, linkFrom?: string): string {
  const what = linkFrom ? 'link' : 'mention';
  const [only, ...others] = paths.named(nameOf(missing));
  if (only && others.length === 0) {
    const spelled = linkFrom ? posix.relative(`/${folderOf(linkFrom)}`, `/${only}`) || '.' : only;
    return `If it means ${only}, ${spelled === only ? 'point it there' : `write ${spelled}`}. Otherwise remove the ${what}.`;
  }
  return `Point it at what took its place ("git log -- ${missing}" may tell), or remove the ${what}.`;
}
