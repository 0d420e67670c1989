import type { Draft } from '../../model/finding.ts';
import { nameOf } from '../../workspace/paths.ts';
import type { Project } from '../../workspace/project.ts';
import type { Rule } from '../rule.ts';
import { describeRoute, governedEdges, placeOf, usesOf, type Use } from './uses.ts';

/** The first file of another domain on the way to a name, when that is not the domain's front door. */
function trespassed(project: Project, { edge, origin }: Use): string | undefined {
  // A workspace's `exports` is its front door.
  if (edge.package && project.packageOf(edge.to)?.manifest['exports']) return undefined;
  const entered = [...origin.route, origin.file].find((file) => project.domainOf(file) || project.isProvider(file));
  return entered && project.breaksBoundary(edge.from, entered) ? entered : undefined;
}

function isOffered(project: Project, index: string, { origin }: Use): boolean {
  const offered = origin.name === '*' ? undefined : project.graph.originOf(index, origin.name);
  return offered?.file === origin.file && offered.name === origin.name;
}

function remedyFor(project: Project, use: Use, domain: string): Pick<Draft, 'fix' | 'remedy'> {
  const { edge, symbol = 'what you need' } = use;
  const index = project.indexOf(domain);
  if (!index)
    return {
      fix: `Create ${domain}/index${/\.[cm]?tsx?$/.test(edge.to) ? '.ts' : '.js'}, export ${symbol} from it, and import it from there.`,
    };
  if (!isOffered(project, index, use))
    return { fix: `Export ${symbol} from ${index} and import it from there, or use what that index already offers.` };
  const isWhole = usesOf(project, edge).every((each) => isOffered(project, index, each));
  return {
    fix: `Import ${symbol} from ${index}, which already exports it.`,
    remedy: isWhole ? { kind: 'use-index', specifier: edge.specifier, index } : undefined,
  };
}

export const crossDomain: Rule = {
  id: 'layers/cross-domain',
  severity: 'error',
  summary: 'An import that reaches into another domain past its index file.',
  reason:
    "A domain's index is the promise that it makes; everything behind it must stay free to change. Code outside any domain, tests and providers are exempt.",
  example: {
    invalid: "// src/domains/orders/place.ts\nimport { shelf } from '../stock/shelf';",
    valid: "// src/domains/orders/place.ts\nimport { reserve } from '../stock';",
  },
  local: true,
  conclude({ project, report }) {
    for (const use of governedEdges(project, project.domainOf).flatMap((edge) => usesOf(project, edge))) {
      const entered = trespassed(project, use);
      if (!entered) continue;
      const { edge, origin, symbol, line, column } = use;
      const domain = project.domainOf(entered)!;
      report({
        file: edge.from,
        line,
        column,
        symbol,
        identity: `${symbol ?? nameOf(entered)} ${nameOf(domain)}`,
        message: `${nameOf(project.domainOf(edge.from)!)} reaches past the index of ${nameOf(domain)} for ${symbol ?? 'a file'}: ${describeRoute(origin)}.`,
        related: [placeOf(project, origin)],
        ...remedyFor(project, use, domain),
      });
    }
  },
};
