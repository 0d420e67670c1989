import { listOf } from '../../model/words.ts';
import { globMatcher } from '../../workspace/globs.ts';
import type { Rule } from '../rule.ts';
import { governedEdges } from './uses.ts';

const withoutScheme = (specifier: string): string => specifier.replace(/^node:/, '');

export const layerPackage: Rule = {
  id: 'layers/package',
  severity: 'error',
  summary: 'An import of a package that belongs to another layer.',
  reason:
    "A layer's `packages` are for that layer alone, so that a database driver or an SDK can be replaced in one place. Tests, scripts, migrations and tool configs are exempt.",
  example: {
    invalid: "// src/ui/list.ts, where only repo may import pg\nimport { Pool } from 'pg';",
    valid: "// src/ui/list.ts\nimport { listUsers } from '../repo/users';",
  },
  local: true,
  conclude({ project, report }) {
    const owners = project.settings.layers
      .filter(({ packages }) => packages.length > 0)
      .map((layer) => ({ ...layer, owns: globMatcher(layer.packages.map(withoutScheme)) }));
    if (owners.length === 0) return;
    for (const edge of governedEdges(project, (file) => project.roleOf(file) === 'source' || project.layerOf(file))) {
      const { from, specifier, line, column } = edge;
      if (edge.to && !edge.package) continue;
      const name = edge.package ?? specifier;
      const allowed = owners.filter(({ owns }) => owns(withoutScheme(specifier)) || owns(withoutScheme(name)));
      const layer = project.layerOf(from);
      if (allowed.length === 0 || allowed.some((each) => each.name === layer)) continue;
      const own = project.settings.layers.find((each) => each.name === layer)?.fix;
      report({
        file: from,
        line,
        column,
        symbol: name,
        message: `${layer ?? 'A file in no layer'} imports ${name}, which only ${listOf(allowed.map((each) => each.name))} may import.`,
        fix: [
          `Move the code that uses ${name} to the ${allowed[0]!.name} layer (${allowed[0]!.paths[0]}), and call it from there.`,
          own,
        ]
          .filter(Boolean)
          .join(' '),
      });
    }
  },
};
