import type { Draft } from '../../model/finding.ts';
import { shortestPath } from '../../model/loops.ts';
import { cycle, cycleGroups, describeCycle, runtimeLinks, selfImports } from '../../rules/layers/cycle.ts';
import { loadsAtOnce } from '../../workspace/imports/edges.ts';
import type { Edge } from '../../workspace/project.ts';
import type { View } from './view.ts';

/** A parent of the commit being made. */
export interface Parent {
  view: View;
  /** The name that a file of the index had there. */
  nameOf(file: string): string;
}

/** Whether two files were in one cycle already, so that one more import between them closes nothing new. */
async function togetherBefore({ view, nameOf }: Parent, links: readonly (Edge & { to: string })[]): Promise<Set<Edge>> {
  const groups = cycleGroups(await view.loadedBy(links.map(({ from }) => nameOf(from))));
  const groupOf = new Map(groups.flatMap((group) => group.map((file) => [file, group] as const)));
  return new Set(
    links.filter(({ from, to }) => groupOf.has(nameOf(from)) && groupOf.get(nameOf(from)) === groupOf.get(nameOf(to))),
  );
}

/** The cycles that staged files close. The graph is searched only from imports that are new. */
export async function newCycles(
  index: View,
  changed: readonly string[],
  head: Parent,
  parents: () => Promise<Parent[]>,
): Promise<Draft[]> {
  const links = (await index.edgesOf(changed)).filter(loadsAtOnce);
  if (links.length === 0) return [];
  const before = (await head.view.edgesOf(changed.map(head.nameOf))).filter(loadsAtOnce);
  const old = new Set(before.map(({ from, to }) => `${from}\0${to}`));
  const added = links.filter(({ from, to }) => !old.has(`${head.nameOf(from)}\0${head.nameOf(to)}`));
  if (added.length === 0) return [];

  const project = await index.loadedBy(added.map(({ to }) => to));
  const linksOf = runtimeLinks(project);
  const looping = new Set(added.filter(({ from, to }) => from === to).map(({ from }) => from));
  const ownLoops = looping.size > 0 ? selfImports(project).filter(({ file }) => looping.has(file)) : [];
  const drafts = ownLoops.map((draft): Draft => ({ rule: cycle.id, ...draft }));
  for (const group of cycleGroups(project)) {
    const members = new Set(group);
    let closing = added.filter(({ from, to }) => from !== to && members.has(from) && members.has(to));
    for (const parent of closing.length > 0 ? await parents() : []) {
      const together = await togetherBefore(parent, closing);
      closing = closing.filter((link) => !together.has(link));
    }
    const [link] = closing;
    const back = link && shortestPath(link.to, link.from, (file) => linksOf(file).map(({ to }) => to));
    if (back) drafts.push({ rule: cycle.id, ...describeCycle(project, link, [link.from, ...back], group) });
  }
  return drafts;
}
