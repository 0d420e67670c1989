import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { UserError } from '../../model/errors.ts';
import type { Score } from '../../model/score.ts';
import { badgeSnippets, renderBadge } from '../../reports/score/badge.ts';
import { STATE_BRANCH } from '../../store/state-branch.ts';
import type { Repository } from '../../workspace/git.ts';
import { toRepositoryPath } from '../../workspace/paths.ts';
import { webPageOf } from './web-page.ts';

const BADGE_NAME = 'entropy-badge.svg';

/** The badge's two files, as text by path, and the Markdown to paste. `out` is the SVG file or its folder. */
export async function planBadge(
  repository: Repository,
  score: Score,
  out = repository.root,
): Promise<{ files: Record<string, string>; snippets: string }> {
  const svgFile = /\.svg$/i.test(out) ? path.resolve(out) : path.resolve(out, BADGE_NAME);
  const jsonFile = svgFile.replace(/svg$/i, 'json');
  // The user never named this file, so it may be something else of theirs.
  if (existsSync(jsonFile) && !readFileSync(jsonFile, 'utf8').includes('"schemaVersion"')) {
    throw new UserError(`${jsonFile} exists and is not a badge. Choose another name with --out.`);
  }
  const { svg, json } = renderBadge(score);
  const file = toRepositoryPath(repository.root, svgFile);
  const snippets = badgeSnippets({ file, branch: STATE_BRANCH, webUrl: (await webPageOf(repository))?.url });
  return { files: { [svgFile]: svg, [jsonFile]: json }, snippets };
}
