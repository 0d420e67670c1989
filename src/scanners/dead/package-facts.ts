import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { asRecord } from '../../workspace/packages.ts';
import { foldersUp, joinPath } from '../../workspace/paths.ts';
import { readTexts, type Tree } from '../../workspace/tree.ts';

/** What a package's own package.json says that can make it, or another, needed without an import. */
export interface PackageFacts {
  /** Undefined when it has commands whose names we do not know. */
  commands: string[] | undefined;
  peers: string[];
}

/** Yarn 1's lockfile records neither commands nor peers, so it is of no use here. */
const LOCKFILES = ['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'bun.lock', 'yarn.lock'];

function fromManifest(name: string, manifest: Record<string, unknown>): PackageFacts {
  const { bin, peerDependencies, peerDependenciesMeta } = manifest;
  return {
    commands: typeof bin === 'string' ? [name.replace(/^@.*\//, '')] : Object.keys(asRecord(bin)),
    peers: Object.keys({ ...asRecord(peerDependencies), ...asRecord(peerDependenciesMeta) }),
  };
}

/** Only the entries' own lines are read: parsing a large lockfile as YAML takes longer than the rest of a scan. */
function fromYaml(text: string): [string, PackageFacts][] {
  const entries = text
    .replaceAll('\r', '')
    .replace(/\nsnapshots:[^]*?(?=\n---|$)/g, '')
    .split(/\n\n+/);
  return entries.flatMap((entry): [string, PackageFacts][] => {
    const name = /^\s*["'/]*((?:@[^/\s]+\/)?[^@/\s"']+)@/.exec(entry)?.[1];
    const keysUnder = (field: string): string[] =>
      [...entry.matchAll(new RegExp(`^( +)${field}:\\n((?:\\1 .*\\n?)+)`, 'gm'))].flatMap(([, indent, block = '']) =>
        [...block.matchAll(new RegExp(`^${indent}  ["']?([^\\s"':]+)`, 'gm'))].map((match) => match[1]!),
      );
    if (!name) return [];
    const peers = entry.includes('peerDependencies') ? keysUnder('peerDependencies(?:Meta)?') : [];
    return [
      [
        name,
        {
          commands: entry.includes('hasBin: true') ? undefined : entry.includes(' bin:') ? keysUnder('bin') : [],
          peers,
        },
      ],
    ];
  });
}

async function fromLockfile(file: string, text: string): Promise<[string, PackageFacts][]> {
  if (file.endsWith('.yaml') || text.includes('\n__metadata:')) return fromYaml(text);
  if (file.endsWith('yarn.lock')) return [];
  const { parse } = await import('jsonc-parser');
  return Object.entries(asRecord(asRecord(parse(text))['packages'])).map(([key, entry]) => {
    const name = key.replace(/^.*node_modules\//, '');
    return [name, fromManifest(name, asRecord(Array.isArray(entry) ? entry[2] : entry))];
  });
}

/** Facts about the packages that the package in `dir` can see: from its lockfile, and else from node_modules. */
export async function readPackageFacts(
  tree: Tree,
  dir: string,
): Promise<{ of(name: string): PackageFacts | undefined; lockedPeers: Set<string> }> {
  const lockfiles = foldersUp(dir).flatMap((folder) => LOCKFILES.map((name) => joinPath(folder, name)));
  const texts = await readTexts(tree, lockfiles);
  const entries = (await Promise.all([...texts].map(([file, text]) => fromLockfile(file, text)))).flat();
  const locked = new Map(entries);

  function installed(name: string): PackageFacts | undefined {
    const file = foldersUp(dir)
      .map((folder) => path.join(tree.root, folder, 'node_modules', name, 'package.json'))
      .find(existsSync);
    return file === undefined
      ? undefined
      : fromManifest(name, asRecord(JSON.parse(new TextDecoder().decode(readFileSync(file)))));
  }
  return {
    of: (name) => (locked.get(name)?.commands ? locked.get(name) : (installed(name) ?? locked.get(name))),
    lockedPeers: new Set(entries.flatMap(([, { peers }]) => peers)),
  };
}
