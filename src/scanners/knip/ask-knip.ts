import path from 'node:path';
import { ProjectPrincipal } from 'knip/dist/ProjectPrincipal.js';
import { run } from 'knip/dist/run.js';
import { createOptions, type Options } from 'knip/dist/util/create-options.js';
import { getJiti } from 'knip/dist/util/jiti.js';
import { messageOf } from '../../model/errors.ts';
import { isCode, joinPath, toRepositoryPath } from '../../workspace/paths.ts';
import { interceptReads } from './file-reads.ts';
import { noLeads, type KnipQuestion, type Leads } from './leads.ts';
import { readConfigStatically } from './static-config.ts';

const KNIP_SETTINGS = /[/\\]\.?knip(\.config)?\.\w+$/;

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
  const relative = (file: string): string => toRepositoryPath(root, file);
  const leads = noLeads();
  interceptReads(root, (file) => void (isCode(file) && leads.consulted.push(relative(file))));

  const jiti = getJiti();
  const execute = jiti.import.bind(jiti);
  jiti.import = async (file, options) =>
    KNIP_SETTINGS.test(file) ? execute(file, options) : readConfigStatically(file);
  ProjectPrincipal.prototype.walkAndAnalyze = async function (this: ProjectPrincipal) {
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
      const options = await createOptions({ cwd: process.cwd(), isShowProgress: false });
      const { issues, includedWorkspaceDirs } = (await run(options)).results;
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
      leads.keepingTags.push(...options.tags[1]);
      leads.silenced.push(...silencedIn(dir, options));
    } catch (error) {
      const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause).split('\n')[0]})` : '';
      throw new Error(`${messageOf(error)}${cause}`.replaceAll(root + path.sep, ''), { cause: error });
    }
  }
  return leads;
}
