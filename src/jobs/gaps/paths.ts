import { mostSevere, parseSeverity, type GapSeverity } from '../../model/gaps/severity.ts';
import { tierOf } from '../../model/risk.ts';
import { readCodeowners } from '../../workspace/codeowners.ts';
import { folderOf, foldersUp } from '../../workspace/paths.ts';
import { loadRiskPolicy } from '../../workspace/risk-policy.ts';
import type { Tree } from '../../workspace/tree.ts';

export interface PathKnowledge {
  /** The least severity that the risk of these paths calls for. */
  riskOf(paths: readonly string[]): GapSeverity | undefined;
  /** Users and teams. With no path that we know, those who own whatever is unclaimed. */
  ownersOf(paths: readonly string[]): string[];
}

/** Stands for any file in a folder. */
const ANY_FILE = '_';

/** What the repository says about the paths that people type: files, folders, and the long paths of stack traces. */
export async function readPathKnowledge(tree: Tree): Promise<PathKnowledge> {
  const [policy, ownersOf] = await Promise.all([loadRiskPolicy(tree), readCodeowners(tree)]);
  const folders = new Set([...new Set([...tree.files.keys()].map(folderOf))].flatMap(foldersUp));
  const known = (typed: string): string[] => {
    const parts = typed.split('/').filter(Boolean);
    const endings = parts.map((_, index) => parts.slice(index).join('/'));
    const file = endings.find((ending) => tree.files.has(ending));
    if (file) return [file];
    if (folders.has(parts.join('/'))) return [`${parts.join('/')}/${ANY_FILE}`];
    return parts.length > 1 && folders.has(parts[0]!) ? [typed] : [];
  };
  return {
    riskOf(paths) {
      const tier = tierOf(policy, paths.flatMap(known));
      if (tier === policy.tiers.at(-1)) return undefined;
      return mostSevere(parseSeverity(tier.name), tier === policy.tiers[0] ? 'high' : undefined);
    },
    ownersOf(paths) {
      const files = paths.flatMap(known);
      const owners = (files.length > 0 ? files : [ANY_FILE]).flatMap((file) => ownersOf(file));
      return [...new Set(owners.filter((owner) => owner.startsWith('@')))];
    },
  };
}
