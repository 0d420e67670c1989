import type { Diagnostic } from '../../model/finding.ts';
import { globMatcher } from '../../workspace/globs.ts';
import { isCode } from '../../workspace/paths.ts';
import { isMaintained } from '../../workspace/roles.ts';
import type { Leads } from '../knip/leads.ts';
import type { Groundwork, Liveness, Structure } from '../structure.ts';
import { findEntries, type Entries } from './entries.ts';
import { createNamer, type Namer } from './named-files.ts';
import { createReach, type Part, type Reach } from './reach.ts';

/** What is alive in a project. */
export interface Life extends Liveness {
  reach: Reach;
  entries: Entries;
  read: Namer['read'];
  /** Whether a file may have users besides its importers. */
  isOpen(file: string): boolean;
  /** Where `live` starts from. */
  roots: Part[];
  live: Set<Part>;
  /** Alive without the tests. */
  shipped: Set<Part>;
}

/** They mark an export as meant for users that we cannot see. */
const KEEPING_TAGS = ['@public', '@publicApi', '@api', '@beta', '@alpha', '@lintignore', '@knipignore'];
const TEST_FILE = /[._-](test|spec|e2e-spec|cy)\.\w+$/;

export function traceLife(structure: Structure, groundwork: Groundwork, leads: Leads): Life {
  const { facts } = groundwork;
  const { named, read } = createNamer(structure, groundwork);
  const entries = findEntries(structure, groundwork, leads);
  const keepingTags = new Set([...KEEPING_TAGS, ...leads.keepingTags]);
  const keptExports = [...structure.modules.values()].flatMap(({ file, exports }) =>
    exports
      .filter(
        ({ tags, onThis }) =>
          (onThis && structure.graph.edgesTo(file).length > 0) || tags?.some((tag) => keepingTags.has(tag)),
      )
      .map(({ name }) => ({ file, name })),
  );
  let open: Set<string> | undefined;
  function isOpen(file: string): boolean {
    open ??= new Set([...[...facts.keys()].flatMap(named), ...keptExports.map((each) => each.file)]);
    return open.has(file) || entries.declared.has(file) || entries.kept.has(file);
  }
  const reach = createReach(structure, groundwork, named, isOpen);
  const { part } = reach;
  const whole = (files: Iterable<string>): Part[] => [...files].map((file) => part('all', file));
  const texts = [...facts].filter(
    ([file, { mentions, specifiers }]) => !isCode(file) && (mentions?.length || specifiers?.length),
  );
  const tagged = keptExports.map(({ file, name }) => part('export', file, name));
  const shippedRoots = [
    ...whole(entries.declared),
    ...whole(entries.kept),
    ...tagged,
    ...texts.map(([file]) => part('file', file)),
  ];
  const roots = [...shippedRoots, ...whole(entries.tests)];
  const shipped = reach.from(shippedRoots);
  const live = reach.from(roots);

  const namedOutside = [...shipped].filter(({ kind }) => kind === 'file').flatMap(({ file }) => named(file));
  const outside = new Set(
    [...entries.declared, ...entries.kept, ...namedOutside].filter((file) => !entries.tests.has(file)),
  );
  const published = publishedLocals(reach, structure, [...whole(outside), ...tagged]);
  const within = (parts: Set<Part>) => (file: string, local?: string) =>
    parts.has(local === undefined ? part('file', file) : part('local', file, local));
  return {
    reach,
    entries,
    roots,
    read,
    isOpen,
    live,
    shipped,
    isEntry: (file) => outside.has(file),
    isPublished: within(published),
    isLive: within(live),
    isShipped: within(shipped),
  };
}

/** Follows exports and re-exports from the entries, and stops at each declaration. */
function publishedLocals({ nextOf }: Reach, { modules }: Structure, roots: Part[]): Set<Part> {
  const published = new Set(roots);
  const declares = ({ file, name }: Part): boolean =>
    modules.get(file)?.declarations.some((each) => each.name === name) ?? false;
  for (const each of published) {
    if (each.kind === 'local' && declares(each)) continue;
    for (const next of nextOf(each)) if (next.kind !== 'file' && next.kind !== 'load') published.add(next);
  }
  return published;
}

/** A file that we could not read blocks the scan when live code loads it, or when it is a test or entry point itself. */
export function unreadFiles({ graph, settings }: Structure, { facts }: Groundwork, life: Life): Diagnostic[] {
  const isIgnored = globMatcher(settings.ignore);
  return [...facts].flatMap(([file, { problem, role }]) => {
    if (!problem) return [];
    const isImported = graph.edgesTo(file).some(({ from }) => life.isLive(from) && isMaintained(facts.get(from)!.role));
    const runsByItself = role === 'test' ? TEST_FILE.test(file) : life.isLive(file) && role !== 'declaration';
    const blocking = isCode(file) && !isIgnored(file) && isMaintained(role) && (isImported || runsByItself);
    return [
      {
        file,
        message: blocking
          ? `${problem} Live code needs it, so the scan is incomplete. Repair it, or list it under "ignore" in layers.config.ts.`
          : problem,
        ...(blocking && { blocking }),
      },
    ];
  });
}
