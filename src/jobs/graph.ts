import { UserError } from '../model/errors.ts';
import { everyFinding } from '../model/scan-result.ts';
import { architectureGraph, type ArchitectureGraph } from '../scanners/architecture-graph.ts';
import { analyse, type Analysis, type ScanOptions } from '../scanners/scan.ts';
import type { Repository } from '../workspace/git.ts';
import { inferArchitecture } from './init/infer/infer.ts';

interface Drawn extends ArchitectureGraph {
  complete: boolean;
  /** The settings name no layers or domains, so they were worked out from the code. */
  inferred: boolean;
}

function toDrawn({ project, result }: Analysis, inferred: boolean): Drawn {
  return {
    complete: result.complete,
    inferred,
    ...architectureGraph(project, everyFinding(result)),
  };
}

export async function drawRepository(repository: Repository, options: ScanOptions): Promise<Drawn> {
  const analysis = await analyse(repository, options);
  const { settings } = analysis.project;
  if (settings.layers.length + settings.domains.length > 0) return toDrawn(analysis, false);
  const { layers, domains, providers } = inferArchitecture(analysis.project);
  if (layers.length + domains.length === 0) {
    throw new UserError('There is nothing to draw: the folders suggest no layers. Name some in layers.config.ts.');
  }
  const proposed = { layers: layers.map(({ name, paths }) => ({ name, paths, packages: [] })), domains, providers };
  return toDrawn(await analyse(repository, { ...options, settings: { ...settings, ...proposed } }), true);
}
