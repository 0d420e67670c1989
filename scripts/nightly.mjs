// `npm run nightly [-- PATH] [OPTIONS]`: sets this checkout up, then runs the nightly job on PATH or on the example.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

/** Set-up talks on standard error, so that standard output holds the result alone. */
function prepare(command, cwd) {
  const { status } = spawnSync(command, { cwd, shell: true, stdio: ['ignore', 2, 2] });
  if (status === 0) return;
  console.error(`"${command}" failed. Its output is above.`);
  process.exit(2);
}

function copyExample() {
  const dir = mkdtempSync(path.join(tmpdir(), 'messy-shop-'));
  cpSync('examples/messy-shop', dir, { recursive: true });
  const plainly = '-c user.name=Example -c user.email=example@example.com -c commit.gpgSign=false';
  prepare(`git init -q -b main && git add -A && git ${plainly} commit -q --no-verify -m "Open the shop"`, dir);
  console.error(`Running on a copy of examples/messy-shop. To see its branches afterwards: cd ${dir}\n`);
  return dir;
}

const changed = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// Installing builds too.
const isInstalled = changed('node_modules/.package-lock.json') >= changed('package-lock.json');
prepare(isInstalled ? 'npm run --silent build' : 'npm ci --include=dev --no-audit --no-fund --loglevel=error');

const args = process.argv.slice(2);
const { positionals } = parseArgs({ args, strict: false, options: { format: { type: 'string' } } });
if (positionals.length === 0) args.push(copyExample());
// npm runs scripts at the package's root, but a relative PATH means the folder where it was typed.
const options = { cwd: process.env.INIT_CWD, stdio: 'inherit' };
process.exitCode = spawnSync(process.execPath, [path.resolve('dist/entropy.cjs'), 'run', ...args], options).status ?? 2;
