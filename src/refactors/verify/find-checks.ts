import { findPackageManager, isOnPath } from '../../workspace/package-manager.ts';
import { joinPath } from '../../workspace/paths.ts';
import type { Package, Project } from '../../workspace/project.ts';
import { readText } from '../../workspace/tree.ts';

/** One of the repository's own checks. */
export interface CheckCommand {
  command: string;
  /** The folder that it runs in: '' at the root. */
  dir: string;
  /** `other` is a command that `verify` names and that is neither of these. */
  purpose: 'types' | 'tests' | 'other';
}

const TYPE_SCRIPT = /^(?:(?:test|lint|check)[:-])?(?:type-?check|check[:-]?types|types[:-]check|ts[:-]check|tsc)$/i;
const TYPE_SCRIPT_BY_PREFIX = /^(?:test|lint|check)[:-](?:types?|ts)$/i;
const TYPE_CHECKER = /\b(?:tsc|tsgo|svelte-check|astro check)\b/;
const NEVER_ENDS = /--watch(?:All)?(?!\w|=false)|\btsc\b.* -w\b/;
const PLACEHOLDER = /no test specified|^(?:echo\b[^&|;]*|true|exit 0|:)(?:\s*&&\s*exit \d)?$/;

function scriptFor(purpose: 'types' | 'tests', { manifest }: Package): string | undefined {
  const usable = Object.entries(manifest.scripts ?? {}).filter(
    ([, body]) => typeof body === 'string' && body.trim() && !NEVER_ENDS.test(body) && !PLACEHOLDER.test(body.trim()),
  );
  const isWanted = ([name, body]: [string, string]): boolean =>
    purpose === 'tests'
      ? name === 'test'
      : TYPE_SCRIPT.test(name) || ((name === 'check' || TYPE_SCRIPT_BY_PREFIX.test(name)) && TYPE_CHECKER.test(body));
  return usable.find(isWanted)?.[0];
}

/** The root's script, which is taken to cover the workspaces, or else that of each workspace. */
async function scriptsFor(purpose: 'types' | 'tests', project: Project): Promise<CheckCommand[]> {
  const packages = project.packages.filter((found) => scriptFor(purpose, found));
  const root = packages.find(({ dir }) => dir === '');
  const chosen = root ? [root] : packages.filter(({ dir }) => project.roleOf(joinPath(dir, 'index.ts')) === 'source');
  return Promise.all(
    chosen.map(async (found) => {
      const { name } = await findPackageManager(project.tree, found.dir);
      return { command: `${isOnPath(name) ? name : 'npm'} run ${scriptFor(purpose, found)}`, dir: found.dir, purpose };
    }),
  );
}

/** With no script for it, the compiler that package.json declares. On a list of references it would check nothing. */
async function plainTypeCheck(project: Project): Promise<CheckCommand[]> {
  const manifest = project.packageOf('package.json')?.manifest;
  const declared = [manifest?.['devDependencies'], manifest?.['dependencies']].some((field) =>
    Object.hasOwn(field ?? {}, 'typescript'),
  );
  const tsconfig = declared ? await readText(project.tree, 'tsconfig.json') : undefined;
  return tsconfig && !tsconfig.includes('"references"') ? [{ command: 'tsc --noEmit', dir: '', purpose: 'types' }] : [];
}

function purposeOf(command: string): CheckCommand['purpose'] {
  if (TYPE_CHECKER.test(command) || /\btype(?:s|-?check)\b/.test(command)) return 'types';
  return /\b(?:test|tests|vitest|jest|mocha|ava|e2e)\b/.test(command) ? 'tests' : 'other';
}

/** The commands that `verify` names, or else the type check and tests in package.json. Never a build or a lint. */
export async function findChecks(project: Project): Promise<CheckCommand[]> {
  const named = project.settings.verify;
  if (named) return named.map((command) => ({ command, dir: '', purpose: purposeOf(command) }));
  const types = await scriptsFor('types', project);
  return [...(types.length > 0 ? types : await plainTypeCheck(project)), ...(await scriptsFor('tests', project))];
}
