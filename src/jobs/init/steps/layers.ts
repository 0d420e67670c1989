import { sum } from '../../../model/collections.ts';
import { count } from '../../../model/words.ts';
import { printable } from '../../../reports/printable.ts';
import { inColumns } from '../../../reports/text-table.ts';
import { analyse } from '../../../scanners/scan.ts';
import { findSettingsFile } from '../../../workspace/settings.ts';
import { inferArchitecture, type Inferred } from '../infer/infer.ts';
import { newFile, type InitStep } from '../step.ts';

const quote = (text: string): string => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
const list = (texts: readonly string[]): string => `[${texts.map(quote).join(', ')}]`;

function layerLines({ name, paths }: Inferred['layers'][number]): string {
  const line = `    { name: ${quote(name)}, paths: ${list(paths)} },`;
  if (line.length <= 100) return line;
  const items = paths.map((glob) => `        ${quote(glob)},\n`).join('');
  return `    {\n      name: ${quote(name)},\n      paths: [\n${items}      ],\n    },`;
}

const EXAMPLE_LAYERS = `    // { name: 'types', paths: ['src/types/**'] },
    // { name: 'service', paths: ['src/service/**'] },`;

/** A setting, or an example of it in a comment. */
const setting = (name: string, values: string[], example: string): string =>
  values.length > 0 ? `${name}: ${list(values)},` : `// ${name}: ['${example}'],`;

/** A plain object with no import, so that it loads whether or not the package is installed. */
function settingsText({ layers, domains, providers }: Inferred): string {
  return `// Settings for entropy (the package entropy-gc). Every key is optional.
export default {
  // A file may import its own layer and those listed before it. A file in no layer is free.
  // A layer also takes \`packages\`, which only it may import, and \`fix\`, your own advice.
  layers: [
${layers.map(layerLines).join('\n') || EXAMPLE_LAYERS}
  ],

  // Folders that reach one another only through their index file.
  ${setting('domains', domains, 'src/domains/*')}

  // Files open to every layer and domain, such as logging and feature flags.
  ${setting('providers', providers, 'src/providers/**')}

  // Severity by rule: error, warning, info or off. "entropy explain" lists the rules.
  // rules: { 'design/file-size': 'off' },

  // House rules, for what you keep saying in reviews.
  // custom: [{ id: 'use-clock', pattern: 'Date.now()', message: 'Reads the real time.', fix: 'Call clock.now().' }],
};
`;
}

function describe({ description, layers, domains, providers, imports }: Inferred): string {
  const rows = layers.map(({ name, paths, files, broken }) => {
    const against = broken > 0 ? `; ${count(broken, 'import')} of later layers` : '';
    return [name, `${paths.join(', ')} (${count(files, 'file')}${against})`];
  });
  const kept = imports - sum(layers.map(({ broken }) => broken));
  const layered = [
    `Found ${description}. Each layer may import those above it:`,
    ...inColumns(rows).map((row) => `  ${row}`),
    `${kept} of ${count(imports, 'import')} between layers keep to this order.`,
  ];
  return [
    ...(layers.length > 0 ? layered : ['The folders suggest no layers. The other rules work without them.']),
    ...(domains.length > 0 ? [`Domains: ${domains.join(', ')}`] : []),
    ...(providers.length > 0 ? [`Providers: ${providers.join(', ')}`] : []),
  ]
    .map(printable)
    .join('\n');
}

export const layersStep: InitStep = {
  name: 'layers',
  question: 'Write these settings?',
  async plan({ tree, progress }) {
    if (findSettingsFile(tree)) return { changes: [] };
    const inferred = inferArchitecture((await analyse(tree, { progress })).project);
    return {
      found: describe(inferred),
      changes: [newFile('layers.config.ts', settingsText(inferred))],
      next: ['Read layers.config.ts. If you change it, run "entropy baseline" again. "entropy graph" draws it.'],
    };
  },
};
