import { groupBy } from '../../model/collections.ts';
import { listOf } from '../../model/words.ts';
import type { Edge, Origin, Project } from '../../workspace/project.ts';
import type { Rule } from '../rule.ts';

interface Chain {
  /** The outermost re-export. */
  edge: Edge;
  as: string;
  origin: Origin;
}

const CHAIN_LENGTH = 3;

/** A file whose place in a route somebody relies on: a package's entry, or the way into a domain. */
function isGateway(project: Project, file: string, origin: Origin): boolean {
  return (
    project.isEntry(file) ||
    project.roleOf(file) !== 'source' ||
    project.packageOf(file) !== project.packageOf(origin.file) ||
    !project.mayImport(file, origin.file)
  );
}

/** The end of the route by which `file` exports `name`, if that many files in a row could be skipped. */
function chainFrom(project: Project, file: string, name: string): Chain | undefined {
  const whole = project.graph.originOf(file, name);
  if (!whole || whole.route.length < CHAIN_LENGTH || whole.name === '*') return undefined;
  const route = whole.route.slice(whole.route.findLastIndex((step) => isGateway(project, step, whole)) + 1);
  if (route.length < CHAIN_LENGTH) return undefined;
  const edges = project.graph.edgesFrom(route[0]!).filter(({ to }) => to === route[1]);
  const leadsThere = (as: string): boolean => {
    const found = project.graph.originOf(route[0]!, as);
    return found?.file === whole.file && found.name === whole.name;
  };
  for (const edge of edges) {
    const as = edge.names.map((passed) => (passed.as === '*' ? name : passed.as)).find((as) => as && leadsThere(as));
    if (as) return { edge, as, origin: { ...whole, route } };
  }
  return undefined;
}

/** Chains that some import really travels. */
function travelledChains(project: Project): Chain[] {
  const chains = new Map<string, Chain | undefined>();
  for (const file of project.modules.keys()) {
    for (const { to, names } of project.graph.edgesFrom(file)) {
      for (const { name, as } of names) {
        const key = `${to}\0${name}`;
        if (to && !as && name !== '*' && !chains.has(key)) chains.set(key, chainFrom(project, to, name));
      }
    }
  }
  return [...chains.values()].filter((chain) => chain !== undefined);
}

export const reexportChain: Rule = {
  id: 'design/reexport-chain',
  severity: 'warning',
  summary: 'A name that is imported through three or more re-exporting files in a row.',
  reason:
    'Each hop hides where a name lives, loads modules that the importer does not need and invites cycles. A package ' +
    "entry does not count as a hop, nor does a file that must go through a domain's index.",
  example: {
    invalid:
      "// index.ts, where shapes/index.ts passes on round/index.ts, which passes on circle.ts\nexport * from './shapes';",
    valid: "export { circle } from './shapes/round/circle';",
  },
  conclude({ project, report }) {
    for (const [edge, chains] of groupBy(travelledChains(project), (chain) => chain.edge)) {
      const passed = [...new Map(chains.map((chain) => [chain.as, chain])).values()];
      const names = passed.map(({ as, origin }) => ({ as, origin: origin.file, name: origin.name }));
      const { as, origin } = passed[0]!;
      const others = names.length > 1 ? ` ${listOf(names.slice(1).map((other) => other.as))} went the same way.` : '';
      report({
        file: edge.from,
        line: edge.line,
        column: edge.column,
        symbol: as,
        identity: edge.specifier,
        message: `${as} passes through ${origin.route.length} re-exports: ${[...origin.route, origin.file].join(' → ')}.${others}`,
        fix: `Re-export ${listOf(names.map((name) => `${name.as} from ${name.origin}`))} here, and delete re-exports that this leaves unused.`,
        related: [...origin.route.slice(1), origin.file].map((file) => ({ file, line: 1 })),
        remedy: { kind: 'flatten-reexport', specifier: edge.specifier, names },
      });
    }
  },
};
