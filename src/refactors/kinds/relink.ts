import path from 'node:path';
import { memoize } from '../../model/collections.ts';
import type { Finding } from '../../model/finding.ts';
import { git, gitRecords } from '../../workspace/git.ts';
import { folderOf, isWithin } from '../../workspace/paths.ts';
import type { Tree } from '../../workspace/tree.ts';

const MAX_RENAMES = 5;

/** Where the commit that removed a file or folder put it. A folder counts only when all of it went to one place. */
async function renamedOnce(root: string, target: string): Promise<string | undefined> {
  const log = ['log', '-1', '--format=%H', '--no-show-signature', '--no-renames', '--diff-filter=D', '--no-patch'];
  const commit = await git(root, [...log, 'HEAD', '--', `:(literal)${target}`]);
  if (!commit) return undefined;
  const compare = ['diff-tree', '-r', '-z', '--no-commit-id', '--name-status', '--find-renames', '--diff-filter=R'];
  const fields = await gitRecords(root, [...compare, commit]);
  const places = new Set<string | undefined>();
  for (let index = 0; index < fields.length; index += 3) {
    const [from = '', to = ''] = fields.slice(index + 1, index + 3);
    const rest = from.slice(target.length);
    if (isWithin(from, target)) places.add(to.endsWith(rest) ? to.slice(0, to.length - rest.length) : undefined);
  }
  return places.size === 1 ? [...places][0] : undefined;
}

async function presentName(tree: Tree, target: string): Promise<string | undefined> {
  let name: string | undefined = target;
  for (let step = 0; name && step < MAX_RENAMES; step++) {
    name = await renamedOnce(tree.root, name);
    if ([...tree.files.keys()].some((file) => name && isWithin(file, name))) return name;
  }
  return undefined;
}

/** The new path, written as the old one was: from the root, from the document, or from some folder between. */
function respell(written: string, { file, rule }: Finding, target: string, renamed: string): string {
  const isLink = rule === 'docs/broken-link';
  const slash = written.endsWith('/') ? '/' : '';
  const bare = written.replace(/^\.?\/|\/$/g, '');
  const start = target.endsWith(bare) ? target.slice(0, -bare.length) : undefined;
  const fromDocument = path.posix.relative(`/${folderOf(file)}`, `/${renamed}`) || '.';
  let spelled = written.startsWith('./') && !fromDocument.startsWith('.') ? `./${fromDocument}` : fromDocument;
  if (written.startsWith('/')) spelled = `/${renamed}`;
  else if (!isLink && !written.startsWith('.'))
    spelled = start && renamed.startsWith(start) ? renamed.slice(start.length) : renamed;
  return (
    (isLink
      ? spelled.replace(/[ ()<>#?%"']/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`)
      : spelled) + slash
  );
}

/** Gives each dead link or path its edit, where git shows that the target was renamed. */
export async function withRelinkEdits(tree: Tree, findings: readonly Finding[]): Promise<Finding[]> {
  const nameNow = memoize((target: string) => presentName(tree, target));
  const repaired: Finding[] = [];
  for (const finding of findings) {
    const { remedy, file } = finding;
    if (remedy?.kind !== 'relink' || remedy.target === '' || isWithin(remedy.target, '..')) continue;
    const renamed = await nameNow(remedy.target);
    if (!renamed) continue;
    const { start, end, target } = remedy;
    const written = (await tree.read([file])).get(file)!.toString().slice(start, end);
    const evidence = [...(finding.evidence ?? []), `Git shows that ${target} was renamed to ${renamed}.`];
    repaired.push({ ...finding, evidence, edits: [{ start, end, text: respell(written, finding, target, renamed) }] });
  }
  return repaired;
}
