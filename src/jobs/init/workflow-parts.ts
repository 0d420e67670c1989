import { frozenInstall } from '../../workspace/frozen-install.ts';
import { installedVersion } from '../../workspace/install.ts';
import { findPackageManager } from '../../workspace/package-manager.ts';
import { readTexts, type Tree } from '../../workspace/tree.ts';

const OLDEST_NODE = 20;

export const CHECKOUT = `      - uses: actions/checkout@v6
        with:
          # The history tells new code from old, and a fix from its test.
          fetch-depth: 0
          # The repository's own code runs in this job, and must not find the token in git's config.
          persist-credentials: false`;

/** How a workflow starts this version of entropy. */
export const entropyInWorkflow = (): string => `npx --yes entropy-gc@${installedVersion()}`;

/** The repository's own Node, unless that is too old for entropy. */
export async function setUpNode(tree: Tree): Promise<string> {
  const named = [...(await readTexts(tree, ['.nvmrc', '.node-version']))];
  const [file] = named.find(([, text]) => Number(/^\s*v?(\d+)/.exec(text)?.[1]) >= OLDEST_NODE) ?? [];
  return `      - uses: actions/setup-node@v6
        with:
          ${file ? `node-version-file: ${file}` : 'node-version: 22'}
          package-manager-cache: false`;
}

const TOOL_STEPS: Record<string, string> = {
  pnpm: 'run: npm install --global --force corepack && corepack enable',
  yarn: 'run: npm install --global --force corepack && corepack enable',
  bun: 'uses: oven-sh/setup-bun@v2',
  deno: 'uses: denoland/setup-deno@v2',
};

export async function installSteps(tree: Tree): Promise<string[]> {
  if (!tree.files.has('package.json')) return [];
  const manager = await findPackageManager(tree);
  const tool = TOOL_STEPS[manager.name];
  const command = manager.lockfile
    ? frozenInstall(manager, false).join(' ')
    : `${manager.name} install --ignore-scripts`;
  return [
    ...(tool ? [`      - ${tool}`] : []),
    `      # Changes are verified with your type check and tests. Allow install scripts if those need them.
      - run: ${command}`,
  ];
}
