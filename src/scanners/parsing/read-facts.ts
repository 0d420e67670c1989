import type { Settings } from '../../config/schema.ts';
import { hashOf } from '../../model/hash.ts';
import { openCache, type Cache } from '../../workspace/cache.ts';
import { isCode } from '../../workspace/paths.ts';
import type { Architecture } from '../../workspace/project.ts';
import { isContentOf, type Tree } from '../../workspace/tree.ts';
import type { Batch, Depth, FileFacts } from './file-facts.ts';
import type { Parsers } from './parsers.ts';

export interface FactReader {
  read(tree: Tree, files: readonly string[], depth: Depth): Promise<Map<string, FileFacts>>;
  /** Writes the caches. */
  save(): void;
}

export interface ReaderOptions {
  settings: Settings;
  layerOf: Architecture['layerOf'];
  parsers: Parsers;
  cache: boolean;
  progress?: (step: string) => void;
}

const BINARY =
  /\.(png|jpe?g|gif|webp|avif|ico|icns|bmp|tiff?|psd|woff2?|ttf|otf|eot|mp[34]|mov|webm|wav|ogg|pdf|zip|t?gz|bz2|xz|7z|jar|wasm|node|exe|dll|so|dylib|bin|lockb|sqlite|db|onnx|parquet)$/i;
const BATCH_FILES = 64;
/** Below this many files a second process, or raw transfer, takes longer to start than it saves. */
const MANY_FILES = 40;
/** Parsing fewer files again is quicker than writing the caches out. */
const WORTH_SAVING = 12;
const FILES_A_PROCESS = 400;

export function isReadable(file: string): boolean {
  return !BINARY.test(file);
}

/** Facts are kept by content, path and settings, so a file is parsed again only when one of those changed. */
export function createFactReader(
  repository: Tree,
  { settings, layerOf, parsers, cache, progress }: ReaderOptions,
): FactReader {
  const caches: Record<Depth, Cache<FileFacts>> = {
    links: openCache(repository, 'links', cache),
    lint: openCache(repository, 'lint', false),
    scan: openCache(repository, 'facts', cache && settings.source?.pure !== false),
  };
  let parsed = 0;
  const settingsHash = hashOf(settings.layers, settings.rules, settings.custom, settings.duplicates, settings.source);
  const keyOf = (tree: Tree, file: string, depth: Depth): string =>
    `${tree.files.get(file)!.hash} ${depth === 'links' ? '' : settingsHash} ${JSON.stringify(file)}`;

  function remember(
    tree: Tree,
    { file, content }: Batch['files'][number],
    depth: Depth,
    facts: FileFacts,
    json: string,
  ): void {
    // A failure may not happen again, and offsets depend on line ends, which the hash may not cover.
    const hasOffsets = /"(edits|relink)"/.test(json);
    if (!cache || facts.failures || facts.problem || hasOffsets || !isContentOf(tree, file, content)) return;
    caches[depth].setJson(keyOf(tree, file, depth), json);
    if (depth === 'scan' && isCode(file))
      caches.links.set(keyOf(tree, file, 'links'), { role: facts.role, links: facts.links });
  }

  async function read(tree: Tree, files: readonly string[], depth: Depth): Promise<Map<string, FileFacts>> {
    const known = new Map(files.map((file) => [file, caches[depth].get(keyOf(tree, file, depth))]));
    const queue = files.filter((file) => !known.get(file));
    const total = queue.length;
    if (depth !== 'lint') parsed += total;
    const work = async (): Promise<void> => {
      while (queue.length > 0) {
        progress?.(`Reading files: ${total - queue.length} of ${total}`);
        const contents = await tree.read(queue.splice(0, BATCH_FILES));
        const batch = [...contents].map(([file, content]) => ({ file, layer: layerOf(file), content }));
        const answers = await parsers.examine({ settings, depth, many: total > MANY_FILES, files: batch });
        for (const [index, json] of answers.entries()) {
          const facts = JSON.parse(json) as FileFacts;
          known.set(batch[index]!.file, facts);
          remember(tree, batch[index]!, depth, facts, json);
        }
      }
    };
    await Promise.all(Array.from({ length: Math.min(parsers.size, Math.ceil(total / FILES_A_PROCESS)) }, work));
    return known as Map<string, FileFacts>;
  }

  function save(): void {
    if (parsed >= Math.min(WORTH_SAVING, repository.files.size))
      for (const each of Object.values(caches)) each.save(repository.files.size * 2 + 100);
  }

  return { read, save };
}
