import { groupBy } from '../../model/collections.ts';
import { listOf } from '../../model/words.ts';
import { nameOf, withoutCodeExtension } from '../../workspace/paths.ts';
import { isMaintained } from '../../workspace/roles.ts';
import type { Rule } from '../rule.ts';

const plainName = (path: string): string => nameOf(withoutCodeExtension(path)).toLowerCase();

export const unresolved: Rule = {
  id: 'imports/unresolved',
  severity: 'error',
  summary: 'An import of a file that does not exist.',
  reason:
    'The code fails as soon as it is loaded. Files that git ignores or that a build writes, submodules, templates, mocks and imports inside `try` are exempt.',
  example: { invalid: "import { tax } from './taxes'; // the file is tax.ts", valid: "import { tax } from './tax';" },
  local: true,
  conclude({ project, report }) {
    const edges = [...project.modules.values()]
      .filter(({ file, role }) => isMaintained(role) && role !== 'declaration' && !/(^|\/)templates?\//.test(file))
      .flatMap(({ file }) => project.graph.edgesFrom(file))
      // A test may load a missing file on purpose, and a script what another step has written.
      .filter(
        ({ missing, optional, kind, from }) =>
          missing && !optional && kind !== 'mention' && (kind !== 'lazy' || project.roleOf(from) === 'source'),
      );
    const byName = groupBy(edges.length > 0 ? project.tree.files.keys() : [], plainName);
    for (const { from, specifier, missing = '', line, column } of edges) {
      const namesakes = plainName(missing) === 'index' ? [] : (byName.get(plainName(missing)) ?? []);
      const hint =
        namesakes.length > 0
          ? `Point it at ${listOf(namesakes, 3).replace(' and ', ' or ')}, minding letter case`
          : `Restore ${missing}, or point the import at the file that replaced it`;
      report({
        file: from,
        line,
        column,
        symbol: specifier,
        message: `"${specifier}" resolves to no file: there is no ${missing}.`,
        fix: `${hint}; or remove the import and its uses.`,
      });
    }
  },
};
