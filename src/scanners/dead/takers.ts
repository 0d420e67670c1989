import type { ImportedName } from '../../model/facts.ts';
import type { Graph } from '../../workspace/project.ts';

/** Every import that may take an export, here or through re-exports, and every file that offers it on the way. */
export function takersOf(graph: Graph, file: string, name: string): { takers: ImportedName[]; files: string[] } {
  const takers: ImportedName[] = [];
  const offers = new Map([[`${file}\0${name}`, { file, name }]]);
  for (const offer of offers.values()) {
    for (const { from, names } of graph.edgesTo(offer.file)) {
      for (const taken of names.filter((each) => each.name === offer.name || each.name === '*')) {
        const passedAs = taken.as === '*' ? offer.name : taken.name === offer.name && taken.as;
        if (passedAs) offers.set(`${from}\0${passedAs}`, { file: from, name: passedAs });
        else takers.push(taken);
      }
    }
  }
  return { takers, files: [...offers.values()].map((offer) => offer.file) };
}
