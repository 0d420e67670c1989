import type { ChangedFile, Check, Proposal } from '../../model/change.ts';
import type { Finding } from '../../model/finding.ts';
import { REFUSALS_TO_PAUSE } from '../../model/pull-records.ts';
import { signed } from '../../model/trend.ts';
import { bulletList, escapeMarkdown, inlineCode, markdownTable, paragraphs } from '../markdown-text.ts';
import { isPublishable } from '../../model/finding.ts';
import { shortCommit } from '../../model/words.ts';

/** With these caps a body stays well within GitHub's limit, and keeps its last sections. */
const MAX_FINDINGS = 60;
const MAX_FILES = 50;

export const CHECK_OUTCOMES: Record<Check['outcome'], string> = {
  passed: 'passed',
  failed: 'failed',
  'failing-on-base': 'already fails',
  unavailable: 'could not run',
};

function fileItem({ file, added, removed, deleted }: ChangedFile): string {
  return `${inlineCode(file)}: ${deleted ? `deleted (−${removed})` : `+${added} −${removed}`}`;
}

function findingItem({ rule, file, line, message, evidence = [] }: Finding): string {
  const reasons = evidence.map((sentence) => `\n  - ${escapeMarkdown(sentence)}`).join('');
  return `${inlineCode(`${file}:${line}`)} ${escapeMarkdown(message)} (${inlineCode(rule)})${reasons}`;
}

function checkRow({ name, outcome, together, note }: Check): string[] {
  const result = `${CHECK_OUTCOMES[outcome]}${note ? `: ${escapeMarkdown(note)}` : ''}`;
  return [inlineCode(name), result, together ? "all of the night's changes together" : 'this commit alone'];
}

function scoreLine({ before, after }: NonNullable<Proposal['score']>): string {
  const grades = `${before.grade} ${before.value.toFixed(1)} → ${after.grade} ${after.value.toFixed(1)}`;
  return `${grades}; debt ${before.debt} → ${after.debt} (${signed(after.debt - before.debt)}).`;
}

export function renderPullRequest(proposal: Proposal, { mergesItself }: { mergesItself: boolean }): string {
  const { why, files, checks, score, kind, base } = proposal;
  const findings = proposal.findings.filter(isPublishable);
  return paragraphs(
    !proposal.verified &&
      "> [!WARNING]\n> Not fully verified: this repository's own checks are absent, could not run or already fail. " +
        'That is why this is a draft. See the checks below.',
    escapeMarkdown(why),
    '### What changes',
    bulletList(files.map(fileItem), MAX_FILES),
    findings.length > 0 && paragraphs('### Evidence', bulletList(findings.map(findingItem), MAX_FINDINGS)),
    checks.length > 0 &&
      paragraphs(
        `### Checks, on top of ${inlineCode(shortCommit(base))}`,
        markdownTable(['Check', 'Result', 'Ran on'], checks.map(checkRow)),
      ),
    score && paragraphs('### Score', scoreLine(score)),
    proposal.notes,
    '### How to decline',
    `Close this pull request, and entropy will not propose it again. ${REFUSALS_TO_PAUSE} refusals in a row pause all ` +
      `${inlineCode(kind)} changes. To edit it instead, push to its branch: entropy then leaves the branch alone.`,
    mergesItself &&
      '**Auto-merge is on.** The next run merges this once its checks pass, unless a review asks for changes.',
  );
}
