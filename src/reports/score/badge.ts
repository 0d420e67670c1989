import { makeBadge } from 'badge-maker';
import type { Grade, Score } from '../../model/score.ts';
import { codeBlock, paragraphs } from '../markdown-text.ts';
import { urlPath } from './words.ts';

const COLOURS: Record<Grade, string> = { A: 'brightgreen', B: 'green', C: 'yellow', D: 'orange', F: 'red' };

export interface Badge {
  svg: string;
  /** For shields.io's endpoint badge, which refuses keys that it does not know. */
  json: string;
}

export function renderBadge({ grade, value }: Score): Badge {
  const format = { label: 'entropy score', message: `${grade} ${Math.floor(value)}`, color: COLOURS[grade] };
  return { svg: `${makeBadge(format)}\n`, json: `${JSON.stringify({ schemaVersion: 1, ...format }, null, 2)}\n` };
}

export interface BadgePlaces {
  /** The SVG file, from the repository's root. */
  file: string;
  /** The branch that the nightly run keeps current. */
  branch: string;
  /** The repository's page, when it is on GitHub. */
  webUrl: string | undefined;
}

/** The Markdown to paste, each form with when to use it. */
export function badgeSnippets({ file, branch, webUrl: known }: BadgePlaces): string {
  const webUrl = known ?? 'https://github.com/OWNER/NAME';
  const image = (source: string): string => `![entropy score](${source})`;
  const linked = (source: string): string => `[${image(source)}](${webUrl}/blob/${branch}/QUALITY_SCORE.md)`;
  const raw = webUrl.startsWith('https://github.com/')
    ? `${webUrl.replace('github.com', 'raw.githubusercontent.com')}/${branch}`
    : `${webUrl}/raw/${branch}`;
  const shields = `https://img.shields.io/endpoint?url=${encodeURIComponent(`${raw}/badge.json`)}`;
  return paragraphs(
    'Public repository, kept current by "entropy run --publish":',
    codeBlock(linked(shields), 'md'),
    'Private repository or GitHub Enterprise, kept current the same way:',
    codeBlock(linked(`${webUrl}/blob/${branch}/badge.svg?raw=true`), 'md'),
    'Any host, once you commit the file; run "entropy badge" to refresh it:',
    codeBlock(image(urlPath(file)), 'md'),
    known ? '' : 'This clone has no origin on GitHub, so fill in OWNER and NAME yourself.',
  );
}
