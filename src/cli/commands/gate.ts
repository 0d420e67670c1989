import path from 'node:path';
import { Option, type Command } from 'commander';
import { UserError } from '../../model/errors.ts';
import type { GateResult } from '../../model/gate.ts';
import { shortCommit } from '../../model/words.ts';
import { openRepository } from '../../workspace/git.ts';
import { connect } from '../connect.ts';
import { addExamples, formatOption, numberBetween, pullOption } from '../options.ts';
import { print, printJson, wantsColor, withProgress } from '../output.ts';

interface GateFlags {
  base?: string;
  pr?: number;
  publish?: boolean;
  merge?: boolean;
  wait?: number;
  scan?: string;
  saveScan?: string;
  evidence?: string;
  format: string;
}

interface EvidenceFlags {
  playwright?: string;
  flow?: string;
  artifact?: string[];
  entrypoint?: string;
  account?: string;
  out?: string;
}

async function judge(flags: GateFlags, progress: (step: string) => void): Promise<GateResult> {
  const repository = await openRepository('.');
  if (flags.pr) {
    const { gatePull } = await import('../../jobs/gate/on-github.ts');
    const options = { ...flags, number: flags.pr, waitMinutes: flags.wait, progress };
    return gatePull(repository, await connect(repository), options);
  }
  if (!flags.base) throw new UserError('Say what to judge: --base REF for HEAD, or --pr N for a pull request.');
  const { gateLocally } = await import('../../jobs/gate/local.ts');
  return gateLocally(repository, { ...flags, base: flags.base, progress });
}

async function gate(flags: GateFlags): Promise<void> {
  const result = await withProgress((progress) => judge(flags, progress));
  const { renderGateMarkdown, renderGateText } = await import('../../reports/gate.ts');
  if (flags.format === 'json') printJson(result);
  else print(flags.format === 'markdown' ? renderGateMarkdown(result) : renderGateText(result, wantsColor()));
  if (result.verdict === 'fail') process.exitCode = result.complete ? 1 : 2;
}

async function approve(_flags: unknown, command: Command): Promise<void> {
  const { approveHead } = await import('../../jobs/gate/approvals.ts');
  const record = await approveHead(await openRepository('.'));
  if (wantsJson(command)) printJson(record);
  else print(`Recorded the review of ${shortCommit(record.commit)} by ${record.by}. Any new commit voids it.`);
}

/** Commander gives `--format` to `gate` itself, wherever it stands. */
const wantsJson = (command: Command): boolean => command.parent!.opts<GateFlags>().format === 'json';

async function evidence(words: string[], flags: EvidenceFlags, command: Command): Promise<void> {
  const { playwright: report, flow, artifact: artifacts = [] } = flags;
  if (report ? words.length > 0 : !flow || words.length === 0) {
    throw new UserError('Give either --playwright REPORT, or --flow NAME and, after --, the command that shows it.');
  }
  const { captureEvidence } = await import('../../jobs/gate/evidence/capture.ts');
  const { defaultEvidenceDir } = await import('../../jobs/gate/evidence/manifest.ts');
  const { renderEvidenceText } = await import('../../reports/gate.ts');
  const repository = await openRepository('.');
  const dir = path.resolve(flags.out ?? defaultEvidenceDir(repository));
  const source = report ? { report } : { flow: flow!, command: words, cwd: process.cwd(), artifacts };
  const { manifest, captured } = await captureEvidence(repository, { ...flags, dir, source });
  if (wantsJson(command)) printJson(manifest);
  else print(renderEvidenceText(captured, manifest.commit, dir));
  if (captured.some(({ status }) => status !== 'passed' && status !== 'skipped')) process.exitCode = 1;
}

function defineEvidence(command: Command): void {
  command
    .description("Record evidence for HEAD from Playwright's JSON report, or by running a command")
    .argument('[command...]', 'the command whose run is the flow')
    .addOption(new Option('--playwright <report>', 'take each test as a flow').conflicts(['flow', 'artifact']))
    .option('--flow <name>', "the name of the command's flow")
    .option('--artifact <file...>', 'files that the command writes, to keep beside its output')
    .option('--entrypoint <text>', 'the URL, route or command at which the flows start')
    .option('--account <name>', 'the account as which they run')
    .option('--out <dir>', "the manifest's folder (default: entropy/evidence in git's own folder)")
    .action(evidence);
  addExamples(
    command,
    'entropy gate evidence --playwright report.json',
    'entropy gate evidence --flow checkout-api --entrypoint /api/checkout -- npm run smoke',
  );
}

export function define(command: Command): void {
  command
    .addOption(
      new Option('--base <ref>', 'judge HEAD against this branch or commit').conflicts(['pr', 'publish', 'wait']),
    )
    .addOption(pullOption('judge a pull request on GitHub'))
    .option('--publish', 'with --pr, report a check and a comment, ask for reviews and resolve threads')
    .option('--merge', "also require the tier's checks, approval and evidence")
    .option('--wait <minutes>', 'with --pr --merge, how long to wait for required checks', numberBetween(0, 360))
    .option('--evidence <dir>', 'verify the evidence in this folder')
    .addOption(new Option('--save-scan <file>', "with --base, keep the scan's result for --scan").conflicts('pr'))
    .option('--scan <file>', "use a saved scan, and run none of the repository's code")
    .addOption(formatOption(['text', 'json', 'markdown']))
    .action(gate);
  addExamples(
    command,
    'entropy gate --base origin/main',
    'entropy gate --base origin/main --merge',
    'entropy gate --pr 12 --scan scan.json --publish',
  );
  const approval = command.command('approve').description('Record your review of HEAD, void after any new commit');
  addExamples(approval.action(approve), 'entropy gate approve');
  defineEvidence(command.command('evidence'));
}
