import type { Diagnostic } from '../model/finding.ts';
import { domainMatcher } from '../workspace/architecture.ts';
import { globMatcher } from '../workspace/globs.ts';
import { folderOf, foldersUp, isCode } from '../workspace/paths.ts';
import { findSettingsFile } from '../workspace/settings.ts';
import type { Structure } from './structure.ts';

/** A glob that matches nothing checks nothing, and would look like a clean result. */
export function idleGlobs({ tree, settings, layerOf }: Pick<Structure, 'tree' | 'settings' | 'layerOf'>): Diagnostic[] {
  const files = [...tree.files.keys()].filter(isCode);
  const isIdle = (glob: string): boolean => !glob.startsWith('!') && !files.some(globMatcher([glob]));
  const folders = settings.domains.length > 0 ? [...new Set(files.map(folderOf))].flatMap(foldersUp) : [];
  const messages = [
    ...settings.layers.flatMap(({ name, paths }) => {
      const idle = paths
        .filter(isIdle)
        .map((glob) => `The glob "${glob}" of the layer ${name} matches nothing. Correct or remove it.`);
      const isShadowed = idle.length === 0 && !files.some((file) => layerOf(file) === name);
      return isShadowed
        ? [`The layer ${name} is empty: earlier layers match all its files. Narrow their globs.`]
        : idle;
    }),
    ...settings.domains
      .filter((glob) => !folders.some(domainMatcher(glob)))
      .map((glob) => `The domains glob "${glob}" matches no folder. Correct or remove it.`),
    ...(['providers', 'entries'] as const).flatMap((key) =>
      settings[key].filter(isIdle).map((glob) => `The ${key} glob "${glob}" matches nothing. Correct or remove it.`),
    ),
  ];
  return messages.map((message) => ({ file: findSettingsFile(tree), message }));
}
