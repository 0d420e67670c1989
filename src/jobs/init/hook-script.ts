import { existsSync } from 'node:fs';
import path from 'node:path';
import { shellWord } from '../../model/words.ts';
import { installedFile } from '../../workspace/install.ts';
import type { Tree } from '../../workspace/tree.ts';

const LOCAL_BIN = 'node_modules/.bin/entropy';

/** How a shell in the repository's root starts entropy. Never through npx, which takes longer than the lint. */
export function entropyCommand({ root }: Tree): string {
  if (existsSync(path.join(root, LOCAL_BIN))) return LOCAL_BIN;
  return existsSync(path.join(root, '.pnp.cjs')) ? 'yarn entropy' : 'entropy';
}

/** Lines for a shell hook. One that is not committed may also name the copy of entropy that is running now. */
export function hookLines(tree: Tree, args: string, { committed }: { committed: boolean }): string {
  const command = entropyCommand(tree);
  if (command === 'yarn entropy') return `${command} ${args} || exit\n`;
  const running = shellWord(installedFile('dist', 'entropy.cjs'));
  const lastResort = committed || command === LOCAL_BIN ? '' : `  [ -f ${running} ] && exec node ${running} ${args}\n`;
  return `# Runs entropy from this checkout's packages, the main checkout's or PATH.
(
  PATH="node_modules/.bin:$(git rev-parse --git-common-dir)/../node_modules/.bin:$PATH"
  command -v entropy >/dev/null && exec entropy ${args}
${lastResort}  echo "entropy is not installed, so $0 cannot run it. Install the package entropy-gc." >&2
  exit 1
) || exit
`;
}

export function isShellScript(text: string): boolean {
  return !text.includes('\0') && (!text.startsWith('#!') || /^#!.*\b(ba|da|z|k)?sh\b/.test(text));
}

/** The interpreter line, and the line with which husky 5 to 8 starts the script again. */
const PREAMBLE = /^(#!.*(\n|$))?([^]*?husky\.sh["']?(\n|$))?/;

/** Ours go first: a hook may end in `exit` or `exec`, and its last command decides its result. */
export function withLinesFirst(script: string, lines: string): string {
  const preamble = PREAMBLE.exec(script)![0];
  const rest = script.slice(preamble.length);
  return `${preamble.replace(/[^\n]$/, '$&\n')}${lines}${rest ? `\n${rest}` : ''}`;
}
