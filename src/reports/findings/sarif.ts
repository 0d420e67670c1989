import { groupBy } from '../../model/collections.ts';
import { diagnosticText, type Finding, type Place } from '../../model/finding.ts';
import { builtInRules } from '../../rules/built-in.ts';
import { installedVersion } from '../../workspace/install.ts';
import { readTexts, type Tree } from '../../workspace/tree.ts';
import { ranked, type Result } from './overview.ts';

/** GitHub refuses a whole upload that passes one of these. */
const MAX_RESULTS = 25_000;
const MAX_RELATED = 100;
const MAX_DESCRIPTION = 1024;

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

/** SARIF reads `[text](target)` as a link, even in plain text. */
function message(text: string): { text: string } {
  return { text: text.replaceAll('](', '\\](') };
}

/** A house rule has no description but what it says of its findings. */
function describeRule(first: Finding): object {
  const rule = builtInRules.find(({ id }) => id === first.rule);
  const reason = rule?.reason ?? first.fix;
  return {
    id: first.rule,
    shortDescription: { text: rule?.summary ?? first.rule },
    fullDescription: { text: reason.slice(0, MAX_DESCRIPTION) },
    help: { text: `${reason}\n\nRun "entropy explain ${first.rule}" for more.` },
    defaultConfiguration: { level: LEVELS[first.severity] },
    properties: { tags: [first.rule.startsWith('exposure/') ? 'security' : 'maintainability'] },
  };
}

/** GitHub wants all four corners of a region. Ours run to the end of their last line. */
function physicalLocation({ file, line, column = 1, endLine = line }: Place, widths: readonly number[] = []): object {
  const endColumn = Math.max((widths[endLine - 1] ?? 0) + 1, endLine === line ? column + 1 : 1);
  return {
    artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' },
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

/** SARIF 2.1.0 for GitHub code scanning. Accepted findings are left out, since GitHub would show them as open. */
export async function renderSarif(result: Result, tree: Tree): Promise<string> {
  const findings = ranked(result.findings).slice(0, MAX_RESULTS);
  const relatedOf = (finding: Finding): Place[] => finding.related?.slice(0, MAX_RELATED) ?? [];
  const files = new Set(findings.flatMap((finding) => [finding, ...relatedOf(finding)].map(({ file }) => file)));
  const texts = await readTexts(tree, [...files]);
  const widths = new Map([...texts].map(([file, text]) => [file, text.split(/\r?\n/).map((line) => line.length)]));
  const locate = (place: Place): object => ({ physicalLocation: physicalLocation(place, widths.get(place.file)) });
  const byRule = groupBy(findings, ({ rule }) => rule);
  const ruleIds = [...byRule.keys()];

  const cut = result.findings.length - findings.length;
  const diagnostics = cut > 0 ? [{ message: `${cut} findings are left out: GitHub takes ${MAX_RESULTS}.` }] : [];
  const run = {
    tool: {
      driver: {
        name: 'entropy',
        semanticVersion: installedVersion(),
        rules: [...byRule.values()].map((group) => describeRule(group[0]!)),
      },
    },
    columnKind: 'utf16CodeUnits',
    invocations: [
      {
        executionSuccessful: result.complete,
        toolExecutionNotifications: result.diagnostics.concat(diagnostics).map((diagnostic) => ({
          level: diagnostic.blocking ? 'error' : 'note',
          message: message(diagnosticText(diagnostic)),
        })),
      },
    ],
    results: findings.map((finding) => ({
      ruleId: finding.rule,
      ruleIndex: ruleIds.indexOf(finding.rule),
      level: LEVELS[finding.severity],
      message: message(`${finding.message} Fix: ${finding.fix}`),
      locations: [locate(finding)],
      relatedLocations: relatedOf(finding).map((place, index) => ({ id: index + 1, ...locate(place) })),
      partialFingerprints: { primaryLocationLineHash: `${finding.fingerprint}:1` },
    })),
  };
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] },
    null,
    2,
  );
}
