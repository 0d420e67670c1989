import type { Finding } from '../../../model/finding.ts';
import type { Spread } from '../../../model/priorities.ts';
import { dayOf } from '../../../model/time.ts';
import { count } from '../../../model/words.ts';
import { bulletList, codeBlock, escapeMarkdown, inlineCode, paragraphs } from '../../../reports/markdown-text.ts';
import type { LoggedCommit } from '../../../workspace/history.ts';
import { withoutCodeExtension, nameOf } from '../../../workspace/paths.ts';
import { isSource } from '../../../workspace/roles.ts';
import type { GapDraft } from '../open.ts';

/** A gap that the nightly run would open. Its severity comes from the risk of its paths. */
export type NightlyDraft = Omit<GapDraft, 'severity'> & Required<Pick<GapDraft, 'source'>>;

const MAX_LISTED = 20;
const MAX_FINGERPRINTS = 200;
const MAX_MESSAGE = 600;

const distinct = (values: string[]): string[] => [...new Set(values)];

const placeOf = ({ file, line }: { file: string; line: number }): string => inlineCode(`${file}:${line}`);

const said = (text: string): string => escapeMarkdown(text.slice(0, MAX_MESSAGE));

export function findingsDraft(rule: string, findings: readonly Finding[]): NightlyDraft {
  const fingerprints = findings.slice(0, MAX_FINGERPRINTS).map(({ fingerprint }) => fingerprint);
  const items = findings.map(
    (finding) => `${placeOf(finding)}: ${said(finding.message)} **Fix:** ${said(finding.fix)}`,
  );
  return {
    title: `${rule}: ${count(findings.length, 'error')} that no refactor fixes`,
    symptom: paragraphs(
      `These findings of ${inlineCode(rule)} reached the main line, and need a person or an agent. \`entropy scan\` lists those that are left.`,
      bulletList(items, MAX_LISTED),
    ),
    paths: distinct(findings.map(({ file }) => file)),
    source: { kind: 'findings', key: rule, rule, fingerprints },
  };
}

/** Settings that stop the pattern at the commit. They quote no code, which could hold a secret. */
function suggestedRule({ rule, origin, fix }: Spread, symbol: string | undefined): string {
  const text = (value: string): string => JSON.stringify(value.slice(0, MAX_MESSAGE));
  if (!rule.startsWith('duplicates/')) return `rules: { ${text(rule)}: "error" },`;
  const name = symbol ?? 'NAME';
  const id = `reuse-${(symbol ?? withoutCodeExtension(nameOf(origin.file))).replace(/(?<=[a-z])(?=[A-Z])|\W+/g, '-').toLowerCase()}`;
  return `custom: [
  {
    id: ${text(id)},
    pattern: ${text(`function ${name}($$$ARGS) { $$$BODY }`)}, // or the lines that mark a copy
    except: [${text(origin.file)}],
    message: ${text(`This repeats code from ${origin.file}.`)},
    fix: ${text(fix)},
  },
],`;
}

export function spreadDraft(spread: Spread, findings: readonly Finding[]): NightlyDraft {
  const { id, rule, origin, copies } = spread;
  const fingerprints = findings.slice(0, MAX_FINGERPRINTS).map(({ fingerprint }) => fingerprint);
  return {
    title: `${rule} is spreading from ${origin.file}`,
    symptom: paragraphs(
      `It began at ${placeOf(origin)} in ${origin.commit} (${said(origin.subject)}, ${dayOf(origin.date)}), ` +
        `and is now in ${count(spread.files, 'file')}, at ${spread.rate.toFixed(1)} new files a week. The latest copies:`,
      bulletList(
        copies.toReversed().map((copy) => `${placeOf(copy)} in ${copy.commit}`),
        MAX_LISTED,
      ),
      `**Fix:** ${said(spread.fix)}`,
      'A suggested house rule for `layers.config.ts`, so that the next copy is stopped at its commit:',
      codeBlock(suggestedRule(spread, findings[0]?.symbol), 'ts'),
    ),
    paths: distinct([origin, ...copies].map(({ file }) => file)),
    source: { kind: 'spread', key: id, rule, fingerprints },
  };
}

export function fixesDraft(fixes: readonly LoggedCommit[]): NightlyDraft {
  const more = fixes.length > 1 ? ` (and ${fixes.length - 1} more)` : '';
  return {
    title: `No case for "${fixes[0]!.subject.slice(0, 160)}"${more}`,
    symptom: paragraphs(
      `${fixes.length > 1 ? 'These commits' : 'This commit'} corrected the source and changed no test or rule, so nothing stops the fault from returning.`,
      bulletList(
        fixes.map(({ id, subject }) => `${id} ${said(subject)}`),
        MAX_LISTED,
      ),
    ),
    paths: distinct(fixes.flatMap(({ files }) => files.filter(isSource))),
    source: { kind: 'commits', commits: fixes.map(({ id }) => id) },
  };
}
