import type { Settings } from '../../config/schema.ts';
import { compareText } from '../../model/collections.ts';
import { messageOf } from '../../model/errors.ts';
import type { Role } from '../../model/facts.ts';
import { hashOf } from '../../model/hash.ts';
import { openCache, remembered } from '../../workspace/cache.ts';
import { askOnce } from '../../workspace/child.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { isCode } from '../../workspace/paths.ts';
import { roleByPath } from '../../workspace/roles.ts';
import { readTexts, type Tree } from '../../workspace/tree.ts';
import type { Comparison, Copies } from './compare.ts';

/** They repeat the same steps for each contender, on purpose. */
const BENCHMARKS = '**/{bench,benchmark,benchmarks}/**';

/** Finds the families of copies in a tree. It needs no parsed project, so it can run beside the parser. */
export async function findCopies(tree: Tree, settings: Settings, cache: boolean): Promise<Copies> {
  const roles: Role[] = settings.duplicates.tests ? ['source', 'script', 'test'] : ['source', 'script'];
  const isIgnored = globMatcher([...settings.ignore, BENCHMARKS, ...settings.duplicates.ignore]);
  const isCompiled = (file: string): boolean =>
    /\.[cm]?js$/.test(file) && ['ts', 'tsx'].some((end) => tree.files.has(file.replace(/js$/, end)));
  const files = [...tree.files.keys()]
    .filter((file) => isCode(file) && roles.includes(roleByPath(file)) && !isIgnored(file) && !isCompiled(file))
    .toSorted(compareText);
  if (files.length === 0) return { families: [], diagnostics: [] };

  const key = hashOf(
    settings.duplicates,
    files,
    files.map((file) => tree.files.get(file)!.hash),
  );
  const search = async (): Promise<Copies> => {
    const comparison = { texts: await readTexts(tree, files), roles, settings: settings.duplicates };
    // The child ends before optimised code would pay for its compiling: this saves a third of its CPU time.
    const options = {
      cwd: tree.root,
      timeoutSeconds: settings.timeoutSeconds,
      nodeOptions: ['--no-opt', '--min-semi-space-size=16'],
    };
    return askOnce<Comparison, Copies>('duplicates', comparison, options);
  };
  try {
    return await remembered(openCache<Copies>(tree, 'duplicates', cache), key, search);
  } catch (error) {
    const message = `The search for duplicates (jscpd) failed: ${messageOf(error)}. To scan without it, set the rule "duplicates/*" to "off".`;
    return { families: [], diagnostics: [{ message, blocking: true }] };
  }
}
