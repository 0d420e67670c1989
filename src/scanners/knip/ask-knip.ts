import path from 'node:path';
import { messageOf } from '../../model/errors.ts';
import { isCode, joinPath, toRepositoryPath } from '../../workspace/paths.ts';
import { interceptReads } from './file-reads.ts';
import { noLeads, type KnipQuestion, type Leads } from './leads.ts';
import { readConfigStatically } from './static-config.ts';

// knip's API has no way to stop once the entry points are known, or to read configs without running them. We reach
// into two of its modules for that, which is why its version is pinned.

interface Principal {
  entryPaths: Set<string>;
  paths: Map<string, Record<string, string[]>>;
  walkAndAnalyze(): Promise<void>;
}

interface Options {
  includedIssueTypes: Record<string, boolean>;
  rules: Record<string, string>;
  parsedConfig: { ignoreIssues?: Record<string, string[]>; ignoreExportsUsedInFile?: unknown };
}

interface Results {
  issues: Record<string, Record<string, Record<string, { filePath: string; symbol: string }>>>;
  includedWorkspaceDirs: string[];
}

interface Knip {
  main(options: Options): Promise<Results>;
  createOptions(options: { cwd: string; isShowProgress: boolean }): Promise<Options>;
  ProjectPrincipal: { prototype: Principal };
  getJiti(): { import(file: string, options: unknown): Promise<unknown> };
}

const KNIP_SETTINGS = /[/\\]\.?knip(\.config)?\.\w+$/;

async function loadKnip(): Promise<Knip> {
  const modules = ['index.js', 'util/create-options.js', 'ProjectPrincipal.js', 'util/jiti.js'];
  const loaded = await Promise.all(modules.map((name) => import(new URL(name, import.meta.resolve('knip')).href)));
  return Object.assign({}, ...loaded) as Knip;
}

function silencedIn(dir: string, { includedIssueTypes, rules, parsedConfig }: Options): Leads['silenced'] {
  const off = ['files', 'exports', 'types'].filter((kind) => !includedIssueTypes[kind] || rules[kind] === 'off');
  if (parsedConfig.ignoreExportsUsedInFile) off.push('usedInFile');
  return [['**', off] as const, ...Object.entries(parsedConfig.ignoreIssues ?? {})].map(([glob, kinds]) => ({
    glob: joinPath(dir, glob),
    kinds,
  }));
}

/** Runs knip up to the point where it would parse the sources, which we have done already. Call it once a process. */
export async function askKnip({ root, packages }: KnipQuestion): Promise<Leads> {
  const knip = await loadKnip();
  const relative = (file: string): string => toRepositoryPath(root, file);
  const leads = noLeads();
  interceptReads(root, (file) => void (isCode(file) && leads.consulted.push(relative(file))));

  const jiti = knip.getJiti();
  const run = jiti.import.bind(jiti);
  jiti.import = async (file, options) => (KNIP_SETTINGS.test(file) ? run(file, options) : readConfigStatically(file));
  knip.ProjectPrincipal.prototype.walkAndAnalyze = async function (this: Principal) {
    for (const file of this.entryPaths) leads.entries.push(relative(file));
    for (const [folder, paths] of this.paths) {
      const inRepository = Object.entries(paths).map(([alias, targets]) => [alias, targets.map(relative)] as const);
      leads.aliases.push({ folder: relative(folder), paths: Object.fromEntries(inRepository) });
    }
  };

  for (const dir of packages) {
    if (leads.packages.includes(dir)) continue;
    try {
      process.chdir(path.join(root, dir));
      const options = await knip.createOptions({ cwd: process.cwd(), isShowProgress: false });
      const { issues, includedWorkspaceDirs } = await knip.main(options);
      const listed = (kind: string): { filePath: string; symbol: string }[] =>
        options.rules[kind] === 'off'
          ? []
          : Object.values(issues[kind] ?? {}).flatMap((bySymbol) => Object.values(bySymbol));
      leads.packages.push(dir, ...includedWorkspaceDirs.map(relative));
      // With nothing parsed, every file that knip is allowed to report counts as unused.
      for (const { filePath } of listed('files')) leads.reportable.push(relative(filePath));
      for (const { filePath, symbol } of [...listed('dependencies'), ...listed('devDependencies')]) {
        leads.dependencies.push({ manifest: relative(filePath), name: symbol });
      }
      leads.unknownCommands.push(...listed('binaries').map(({ symbol }) => symbol));
      leads.silenced.push(...silencedIn(dir, options));
    } catch (error) {
      const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause).split('\n')[0]})` : '';
      throw new Error(`${messageOf(error)}${cause}`.replaceAll(root + path.sep, ''), { cause: error });
    }
  }
  return leads;
}
