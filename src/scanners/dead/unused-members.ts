import type { ClassFacts } from '../../model/facts.ts';
import type { Draft } from '../../model/finding.ts';
import { COMPUTED_CALL } from '../../workspace/facts/members.ts';
import type { Module } from '../../workspace/project.ts';
import { isLibrary } from './entries.ts';
import type { Case } from './unused-code.ts';

/** The language, a runtime or a framework calls these by convention. */
const CALLED_BY_CONVENTION =
  /^(to[A-Z]\w*|valueOf|then|next|return|throw|inspect|handleEvent|fetch|alarm|apply|dispose|start|pull|cancel|write|close|abort|transform|flush|up|down|render|_\w+|(on|ng|before|after|component|visit|enter|exit|webSocket)[A-Z]\w*|\w+Callback|observedAttributes)$/;

/** Methods that nothing can call: no code names them, and no type from outside the repository asks for them. */
export function deadMembers(liveFiles: readonly Module[], { structure, groundwork, life }: Case): Draft[] {
  const { facts } = groundwork;
  const words = new Set<string>();
  for (const { code } of facts.values()) for (const word of code?.words.split(' ') ?? []) words.add(word);

  /** Whether we can see every class and interface above this one. */
  function hasKnownBases(file: string, { bases }: ClassFacts, depth = 0): boolean {
    return bases.every((base) => {
      const edge = structure.graph.edgesFrom(file).find(({ names }) => names.some(({ local }) => local === base));
      const imported = edge?.names.find(({ local }) => local === base);
      const origin = edge ? edge.to && structure.graph.originOf(edge.to, imported!.name) : { file, name: base };
      if (!origin || depth >= 20) return false;
      const parents = facts.get(origin.file)?.code?.classes.filter(({ name }) => name === origin.name) ?? [];
      return parents.length > 0 && parents.every((parent) => hasKnownBases(origin.file, parent, depth + 1));
    });
  }

  // An instance handed to a package, or to a template, may be called by names that we never see.
  const hasTemplates = [...facts.keys()].some((file) => /\.(component\.html|hbs|ejs|pug|njk|liquid)$/.test(file));

  const computing = new Set(
    [...facts].filter(([, { code }]) => code?.words.includes(COMPUTED_CALL)).map(([file]) => file),
  );

  return liveFiles.flatMap(({ file }) => {
    const owner = structure.packageOf(file);
    const { classes, opaque } = facts.get(file)!.code!;
    return classes.flatMap((found) => {
      if (found.methods.length === 0 || !life.isLive(file, found.name) || opaque) return [];
      const isOpen =
        hasTemplates ||
        computing.has(file) ||
        structure.graph.edgesTo(file).some(({ from }) => computing.has(from)) ||
        (owner && isLibrary(owner)) ||
        life.isPublished(file, found.name) ||
        !hasKnownBases(file, found);
      // A class none of whose methods is named is called through something that we do not see.
      const isCalled = found.methods.some(({ name, hidden }) => !hidden && words.has(name));
      const unused = found.methods.filter(
        ({ name, hidden }) => !words.has(name) && (hidden || (!isOpen && isCalled && !CALLED_BY_CONVENTION.test(name))),
      );
      return unused.map(({ name, line, column, endLine }): Draft => ({
        rule: 'dead/member',
        file,
        line,
        column,
        endLine,
        symbol: `${found.name}.${name}`,
        message: `${found.name}.${name} is never called.`,
        fix: `Delete the method ${name} from ${found.name} in ${file}.`,
        evidence: [
          `No property access, type or string in the repository names ${name}.`,
          'No base class, interface or decorator from a package can call it.',
        ],
        lines: endLine - line + 1,
      }));
    });
  });
}
