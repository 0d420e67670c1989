import type { Settings } from '../../config/schema.ts';
import { hashOf } from '../../model/hash.ts';
import { openCache } from '../../workspace/cache.ts';
import { isCode } from '../../workspace/paths.ts';
import { isContentOf, type Tree } from '../../workspace/tree.ts';
import type { Depth, FileFacts } from './file-facts.ts';

interface Shelf {
  get(file: string): FileFacts | undefined;
  put(file: string, content: Uint8Array, facts: FileFacts, json: string): void;
}

export interface FactCache {
  /** The place for one request of `amount` files. */
  shelf(tree: Tree, depth: Depth, amount: number): Shelf;
  save(): void;
}

/** Parsing so few files again is quicker than writing a large cache out. */
const FEW = 12;
const KEPT_RECENT = 150;

/**
 * Facts are kept by content, path and settings, so a file is parsed again only when one of those changed. There are
 * three files, so that a lint reads little: the facts of a scan, the links alone, and what recent lints have seen.
 */
export function openFactCache(repository: Tree, settings: Settings, enabled: boolean): FactCache {
  const isPure = enabled && settings.source?.pure !== false;
  const scans = openCache<FileFacts>(repository, 'facts', isPure);
  const links = openCache<FileFacts>(repository, 'links', enabled);
  const recent = openCache<FileFacts>(repository, 'recent', isPure);
  const settingsHash = hashOf(settings.layers, settings.rules, settings.custom, settings.duplicates, settings.source);
  let added = 0;

  function shelf(tree: Tree, depth: Depth, amount: number): Shelf {
    const keyOf = (file: string, at = depth): string =>
      `${tree.files.get(file)!.hash} ${at === 'links' ? '' : settingsHash} ${JSON.stringify(file)}`;
    const isSmall = amount < FEW;
    const getLinks = (file: string): FileFacts | undefined =>
      (isSmall ? (recent.get(keyOf(file, 'lint')) ?? recent.get(keyOf(file))) : undefined) ?? links.get(keyOf(file));

    function put(file: string, content: Uint8Array, facts: FileFacts, json: string): void {
      // A failure may not happen again, and offsets depend on line ends, which the hash may not cover.
      const hasOffsets = /"(edits|relink)"/.test(json);
      if (!enabled || facts.failures || facts.problem || hasOffsets || !isContentOf(tree, file, content)) return;
      if (depth === 'lint' || (depth === 'links' && isSmall)) return recent.setJson(keyOf(file), json);
      if (depth === 'scan') scans.setJson(keyOf(file), json);
      if (isCode(file)) links.set(keyOf(file, 'links'), { role: facts.role, links: facts.links });
      added++;
    }

    return { get: depth === 'links' ? getLinks : (file) => (depth === 'scan' ? scans : recent).get(keyOf(file)), put };
  }

  function save(): void {
    recent.save(KEPT_RECENT);
    if (added < Math.min(FEW, repository.files.size)) return;
    for (const each of [scans, links]) each.save(repository.files.size * 2 + 100);
  }

  return { shelf, save };
}
