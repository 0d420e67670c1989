import { CHANGE_KINDS, type ChangeKind } from '../model/change.ts';
import { BRANCH_PREFIX } from '../workspace/own-branches.ts';

const ROOT = 'root';

/** All but letters, digits and a single hyphen between them. */
const UNSAFE = /[^A-Za-z0-9-]|(?<![A-Za-z0-9])-|-(?![A-Za-z0-9])/gu;

const escaped = (text: string): string => Buffer.from(text).toString('hex').replace(/../g, '_$&');

/** `entropy/dead-code/src--billing`. The area is one level of the name, since git cannot hold both `a` and `a/b`. */
export function branchName(kind: ChangeKind, area: string): string {
  const folders = area.split('/').map((folder) => folder.replace(UNSAFE, escaped));
  const slug = area === ROOT ? escaped(ROOT) : folders.join('--') || ROOT;
  return `${BRANCH_PREFIX}${kind}/${slug}`;
}

export function parseBranchName(branch: string): { kind: ChangeKind; area: string } | undefined {
  const [typed, slug = ''] = branch.slice(BRANCH_PREFIX.length).split('/');
  const kind = CHANGE_KINDS.find((known) => known === typed);
  const area = (slug === ROOT ? '' : slug)
    .replaceAll('--', '/')
    .replace(/(?:_[0-9a-f]{2})+/g, (bytes) => Buffer.from(bytes.replaceAll('_', ''), 'hex').toString());
  return kind && branchName(kind, area) === branch ? { kind, area } : undefined;
}
