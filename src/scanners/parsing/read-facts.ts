import type { Settings } from '../../config/schema.ts';
import type { Architecture } from '../../workspace/project.ts';
import type { Tree } from '../../workspace/tree.ts';
import { openFactCache } from './fact-cache.ts';
import type { Depth, FileFacts } from './file-facts.ts';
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
const FILES_A_PROCESS = 400;

export function isReadable(file: string): boolean {
  return !BINARY.test(file);
}

export function createFactReader(repository: Tree, options: ReaderOptions): FactReader {
  const { settings, layerOf, parsers, progress } = options;
  const cache = openFactCache(repository, settings, options.cache);

  async function read(tree: Tree, files: readonly string[], depth: Depth): Promise<Map<string, FileFacts>> {
    const shelf = cache.shelf(tree, depth, files.length);
    const known = new Map(files.map((file) => [file, shelf.get(file)]));
    const queue = files.filter((file) => !known.get(file));
    const total = queue.length;
    const work = async (): Promise<void> => {
      while (queue.length > 0) {
        progress?.(`Reading files: ${total - queue.length} of ${total}`);
        const contents = await tree.read(queue.splice(0, BATCH_FILES));
        const batch = [...contents].map(([file, content]) => ({ file, layer: layerOf(file), content }));
        const answers = await parsers.examine({ settings, depth, many: total > MANY_FILES, files: batch });
        for (const [index, { file, content }] of batch.entries()) {
          const json = answers[index]!;
          known.set(file, JSON.parse(json) as FileFacts);
          shelf.put(file, content, known.get(file)!, json);
        }
      }
    };
    await Promise.all(Array.from({ length: Math.min(parsers.size, Math.ceil(total / FILES_A_PROCESS)) }, work));
    return known as Map<string, FileFacts>;
  }

  return { read, save: cache.save };
}
