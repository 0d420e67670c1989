import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Step } from './measure.ts';

const ROOT = path.resolve(import.meta.dirname, '..');
const ownBin = (name: string): string => path.join(ROOT, 'node_modules', '.bin', name);

/** Asked for by version: on Node 20, npm would otherwise pick a much older one. */
const FALLOW = 'fallow@3.54.0';

export const entropy = (...args: string[]): Step => ({ program: path.join(ROOT, 'dist', 'entropy.cjs'), args });

export interface Peers {
  fallow(...args: string[]): Step;
  /** dependency-cruiser, then knip, then jscpd. */
  chain: Step[];
}

export function installPeers(): Peers {
  const dir = path.join(ROOT, 'node_modules', '.cache', 'entropy-bench');
  const fallow = path.join(dir, 'node_modules', '.bin', 'fallow');
  if (!existsSync(fallow)) {
    mkdirSync(dir, { recursive: true });
    execFileSync('npm', ['install', '--silent', '--prefix', dir, FALLOW]);
  }
  const cruiserRules = path.join(dir, 'cruiser.json');
  // dependency-cruiser at its fastest: one layer rule, no cycle analysis, and no transpiling before it parses.
  const forbidden = [{ name: 'layers', severity: 'warn', from: { path: '/types/' }, to: { path: '/ui/' } }];
  const options = {
    doNotFollow: { path: 'node_modules' },
    exclude: '__fixtures__',
    skipAnalysisNotInRules: true,
    tsPreCompilationDeps: true,
  };
  writeFileSync(cruiserRules, JSON.stringify({ forbidden, options }));
  return {
    fallow: (...args) => ({ program: fallow, args }),
    chain: [
      { program: ownBin('depcruise'), args: ['.', '--config', cruiserRules] },
      // knip exits 2 when a config needs packages that are not installed, though it finishes its work.
      { program: ownBin('knip'), args: ['--no-progress'], fine: [0, 1, 2] },
      { program: ownBin('jscpd'), args: ['.', '--format', 'javascript,jsx,typescript,tsx', '--silent'] },
    ],
  };
}
