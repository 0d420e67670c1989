import type { Draft } from '../../model/finding.ts';
import { folderOf } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import type { Rule } from '../rule.ts';
import { describeRoute, governedEdges, isType, passedOnBy, placeOf, usesOf, type Use } from './uses.ts';

function remedyFor(
  project: Project,
  { edge, origin, symbol = 'it' }: Use,
  layer: string,
): Pick<Draft, 'fix' | 'remedy'> {
  const home = `${folderOf(edge.from)}/`;
  if (!project.breaksOrder(edge.from, origin.file))
    return { fix: `Import ${symbol} from ${origin.file}, which declares it.` };
  if (edge.kind === 'reexport')
    return { fix: `Stop re-exporting ${symbol} here; let its users import it from ${origin.file}.` };
  if (!isType(project, origin)) {
    return {
      fix: `Pass ${symbol} in from the caller, or move it from ${origin.file} to the ${layer} layer (${home}) or an earlier one.`,
    };
  }
  return {
    fix: `Move the type ${symbol} from ${origin.file} to the ${layer} layer (${home}) or an earlier one, and import it from there in both files.`,
    remedy: { kind: 'move-type', name: origin.name, from: origin.file, toLayer: layer },
  };
}

/** The last file on a use's route that is in a later layer. What a provider passes on is open to all. */
function laterFile(project: Project, { edge, origin }: Use): string | undefined {
  const passed = [...origin.route, origin.file];
  const open = passed.findIndex(project.isProvider);
  return (open < 0 ? passed : passed.slice(0, open)).findLast((file) => project.breaksOrder(edge.from, file));
}

export const direction: Rule = {
  id: 'layers/direction',
  severity: 'error',
  summary: 'An import from a later layer.',
  reason:
    'A file may import its own layer and earlier ones. One import against the order is soon copied, and then neither layer can change alone. Type-only and lazy imports count, and re-exports are followed to the declaring file. Tests and providers are exempt.',
  example: {
    invalid: "// src/service/mail.ts\nimport { banner } from '../ui/banner';",
    valid: '// src/service/mail.ts\nexport function mail(banner: string) {}',
  },
  local: true,
  conclude({ project, report }) {
    for (const taken of governedEdges(project, project.layerOf).flatMap((edge) => usesOf(project, edge))) {
      const use = [taken, ...passedOnBy(project, taken)].find((each) => laterFile(project, each));
      if (!use) continue;
      const { edge, origin, symbol, line, column } = use;
      const later = laterFile(project, use)!;
      const layer = project.settings.layers.find(({ name }) => name === project.layerOf(edge.from))!;
      const { fix, remedy } = remedyFor(project, use, layer.name);
      report({
        file: edge.from,
        line,
        column,
        symbol,
        identity: `${symbol ?? edge.specifier.replace(/^.*\//, '')} ${project.layerOf(later)}`,
        message: `${layer.name} imports ${symbol ?? 'a file'} from ${project.layerOf(later)}, which comes after it: ${describeRoute(origin)}.`,
        fix: [fix, layer.fix].filter(Boolean).join(' '),
        related: [placeOf(project, origin)],
        evidence: [`The layers are, in order: ${project.settings.layers.map(({ name }) => name).join(', ')}.`],
        // The importer does not name what it takes through a namespace, so that cannot be moved for it.
        remedy: use === taken ? remedy : undefined,
      });
    }
  },
};
