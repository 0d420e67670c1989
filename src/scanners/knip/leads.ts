import type { Settings } from '../../config/schema.ts';
import { messageOf } from '../../model/errors.ts';
import { hashOf } from '../../model/hash.ts';
import { openCache } from '../../workspace/cache.ts';
import { askOnce } from '../../workspace/child.ts';
import { installMark } from '../../workspace/environment.ts';
import type { Aliases } from '../../workspace/imports/resolver.ts';
import { folderOf, isCode, nameOf } from '../../workspace/paths.ts';
import { roleByPath } from '../../workspace/roles.ts';
import type { Tree } from '../../workspace/tree.ts';

/** What knip knows of a repository's tools and frameworks. Paths are repository paths. */
export interface Leads {
  /** The folders of the packages that it looked at. */
  packages: string[];
  entries: string[];
  /** The files that the repository's knip settings, if any, allow to be reported. */
  reportable: string[];
  /** Dependencies that no script or tool config asks for. */
  dependencies: { manifest: string; name: string }[];
  /** Commands in scripts and workflows that it could not trace to a package. */
  unknownCommands: string[];
  aliases: Aliases[];
  /** From the repository's knip settings: globs with the kinds of issue to leave out there. */
  silenced: { glob: string; kinds: string[] }[];
  /** From the repository's knip settings: the comment tags that keep an export. */
  keepingTags: string[];
  /** The code files whose content it used. */
  consulted: string[];
  /** Why knip gave no answer. */
  failure?: string;
}

export function noLeads(): Leads {
  return {
    packages: [],
    entries: [],
    reportable: [],
    dependencies: [],
    unknownCommands: [],
    aliases: [],
    silenced: [],
    keepingTags: [],
    consulted: [],
  };
}

export interface KnipQuestion {
  root: string;
  /** Outermost first. Each that is not a workspace of an earlier one is a project of its own. */
  packages: string[];
}

/** Asks knip, unless no file was added or removed and none that it reads has changed. */
export async function findLeads(tree: Tree, settings: Settings, cache: boolean): Promise<Leads> {
  const files = [...tree.files.keys()].sort();
  const packages = files
    .filter((file) => nameOf(file) === 'package.json')
    .map(folderOf)
    .filter((dir) => roleByPath(`${dir}/index.js`) === 'source')
    .sort((a, b) => a.length - b.length);
  if (packages.length === 0) return noLeads();
  const hashesOf = (some: string[]): string => hashOf(some.map((file) => tree.files.get(file)?.hash));
  const inputs = files.filter((file) => (isCode(file) ? roleByPath(file) === 'config' : roleByPath(file) === 'other'));
  const key = hashOf(files, hashesOf(inputs), installMark(tree.root));
  const known = openCache<{ leads: Leads; consulted: string }>(tree, 'knip', cache);
  const last = known.get(key);
  if (last && last.consulted === hashesOf(last.leads.consulted)) return last.leads;
  try {
    const { timeoutSeconds, env: allowEnv } = settings;
    const options = { cwd: tree.root, timeoutSeconds, allowEnv, env: { KNIP_DISABLE_RAW_TRANSFER: '1' } };
    const leads = await askOnce<KnipQuestion, Leads>('knip', { root: tree.root, packages }, options);
    known.set(key, { leads, consulted: hashesOf(leads.consulted) });
    known.save(4);
    return leads;
  } catch (error) {
    return { ...noLeads(), failure: messageOf(error) };
  }
}
