import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { ICruiseResult } from 'dependency-cruiser';
import type { Settings } from '../../config/schema.ts';
import { messageOf } from '../../model/errors.ts';
import type { Diagnostic, Severity } from '../../model/finding.ts';
import { hashOf } from '../../model/hash.ts';
import { openCache, remembered } from '../../workspace/cache.ts';
import { packageFile } from '../../workspace/install.ts';
import { runCommand } from '../../workspace/commands.ts';
import { folderOf, isCode, isWithin, joinPath, nameOf } from '../../workspace/paths.ts';
import { isMaintained, roleByPath } from '../../workspace/roles.ts';
import { withScratchFolder } from '../../workspace/scratch.ts';
import { readText, type Tree } from '../../workspace/tree.ts';

/** A broken rule, with its paths relative to the repository. */
export interface Violation {
  rule: string;
  severity: Severity;
  comment: string | undefined;
  /** The settings file that holds the rule. */
  config: string;
  from: string;
  /** Absent when the rule is about the file itself. */
  to?: string;
  /** As the import spells it. */
  specifier?: string;
  /** The files of a cycle, or of the route to `to`. */
  route: string[];
  isCycle: boolean;
}

export interface Cruise {
  violations: Violation[];
  diagnostics: Diagnostic[];
}

const CONFIG = /(^|\/)\.dependency-cruiser\.(json|[cm]?[jt]s)$/;
const KNOWN_VIOLATIONS = '.dependency-cruiser-known-violations.json';
const SEVERITIES: Record<string, Severity> = { error: 'error', warn: 'warning', info: 'info' };

/** The folders that the repository's own script cruises, or else each one that holds source code. */
async function targetsOf(tree: Tree, dir: string): Promise<string[]> {
  const within = [...tree.files.keys()].filter((file) => isCode(file) && isWithin(file, dir));
  const relative = (file: string): string => (dir === '' ? file : file.slice(dir.length + 1));
  const manifest = (await readText(tree, joinPath(dir, 'package.json'))) ?? '';
  const script = /":\s*"(?:[^"]*\s)?(?:depcruise|dependency-cruiser?) ([^"&|>;]*)/.exec(manifest)?.[1] ?? '';
  const named = script
    .split(/\s+/)
    .filter((word) => word && !CONFIG.test(word) && within.some((file) => isWithin(file, joinPath(dir, word))));
  const sources = within.filter((file) => roleByPath(file) === 'source');
  return named.length > 0 ? named : [...new Set(sources.map((file) => relative(file).split('/')[0]!))];
}

async function runCruiser(tree: Tree, config: string, settings: Settings): Promise<ICruiseResult> {
  const dir = folderOf(config);
  const bin = packageFile('dependency-cruiser', 'bin/dependency-cruise.mjs');
  return withScratchFolder('depcruise', async (scratch) => {
    const report = path.join(scratch, 'report.json');
    const known = tree.files.has(joinPath(dir, KNOWN_VIOLATIONS)) ? ['--ignore-known', KNOWN_VIOLATIONS] : [];
    const options = [
      '--config',
      nameOf(config),
      ...known,
      '--no-cache',
      '--output-type',
      'json',
      '--output-to',
      report,
    ];
    const { timedOut, output } = await runCommand(
      [process.execPath, bin, ...options, '--', ...(await targetsOf(tree, dir))],
      { cwd: path.join(tree.root, dir), timeoutSeconds: settings.timeoutSeconds, allowEnv: settings.env },
    );
    if (timedOut) throw new Error(`it took more than ${settings.timeoutSeconds} seconds`);
    // It exits 1 for a crash and for violations alike; only the report tells them apart.
    if (!existsSync(report)) throw new Error(output.trim().split('\n')[0]?.slice(0, 300) || 'it wrote no report');
    const result = JSON.parse(readFileSync(report, 'utf8')) as ICruiseResult;
    if (result.summary.totalCruised === 0) throw new Error('it found no modules to check');
    return result;
  });
}

function readViolations({ summary, modules }: ICruiseResult, config: string, installed: boolean): Cruise {
  const { forbidden = [], required = [] } = summary.ruleSetUsed ?? {};
  const comments = new Map([...forbidden, ...required].map(({ name, comment }) => [name, comment]));
  const importsOf = new Map(modules.map(({ source, dependencies }) => [source, dependencies]));
  const inRepository = (file: string): string => joinPath(folderOf(config), file);
  const cruise: Cruise = { violations: [], diagnostics: [] };
  for (const { rule, from, to, cycle, via } of summary.violations) {
    const severity = SEVERITIES[rule.severity];
    if (!severity) continue;
    const dependency = importsOf.get(from)?.find(({ resolved }) => resolved === to);
    if (!installed && dependency?.couldNotResolve && !dependency.module.startsWith('.')) {
      const message = 'Its rules on packages were not checked, because the packages are not installed.';
      cruise.diagnostics = [{ file: config, message }];
      continue;
    }
    cruise.violations.push({
      rule: rule.name,
      severity,
      comment: comments.get(rule.name),
      config,
      from: inRepository(from),
      to: to === from ? undefined : inRepository(to),
      specifier: dependency?.module,
      route: (cycle ?? via ?? []).map(({ name }) => inRepository(name)),
      isCycle: cycle !== undefined,
    });
  }
  return cruise;
}

/** Has dependency-cruiser run each of the repository's `.dependency-cruiser.*` files. With none, it does nothing. */
export async function cruiseRepository(tree: Tree, settings: Settings, cache: boolean): Promise<Cruise> {
  const all: Cruise = { violations: [], diagnostics: [] };
  for (const config of [...tree.files.keys()].filter((file) => CONFIG.test(file) && isMaintained(roleByPath(file)))) {
    const installed = existsSync(path.join(tree.root, 'node_modules'));
    const inputs = [...tree.files].map(([file, { hash }]) => (roleByPath(file) === 'doc' ? file : file + hash));
    const known = openCache<Cruise>(tree, `depcruise-${hashOf(config)}`, cache);
    try {
      const { violations, diagnostics } = await remembered(known, hashOf(inputs, installed, settings.env), async () =>
        readViolations(await runCruiser(tree, config, settings), config, installed),
      );
      all.violations = all.violations.concat(violations);
      all.diagnostics.push(...diagnostics);
    } catch (error) {
      const message = `dependency-cruiser failed: ${messageOf(error)}. To scan without it, set the rule "depcruise/*" to "off".`;
      all.diagnostics.push({ file: config, message, blocking: true });
    }
  }
  return all;
}
