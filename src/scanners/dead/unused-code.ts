import type { Declaration, Export } from '../../model/facts.ts';
import type { Draft, Place } from '../../model/finding.ts';
import { count, listOf } from '../../model/words.ts';
import type { Module } from '../../workspace/project.ts';
import type { Groundwork, Structure } from '../structure.ts';
import type { Life } from './life.ts';
import type { Part } from './reach.ts';

/** All that a dead-code finding is worked out from. */
export interface Case {
  structure: Structure;
  groundwork: Groundwork;
  life: Life;
  usersOf(part: Part): Place[];
  holds: ReadonlyMap<Part, string>;
  isSilenced(file: string, kind: string): boolean;
}

const NOT_NAMED = 'No entry point, script, workflow, config, path string or computed import names its file.';
const FOR_TESTS =
  /^_|^(reset|clear|restore|mock|fake|stub|test)(?![a-z])|(Test|TEST|_test)(s|ing|S|ING)?(?![a-z])|Mock|MOCK/;

const describe = (places: readonly Place[]): string =>
  listOf(
    places.map(({ file, symbol }) => (symbol ? `${symbol} in ${file}` : file)),
    3,
  );

/** A held finding keeps its place in the report and loses its remedy. */
function unlessHeld(draft: Draft, reason: string | undefined): Draft {
  if (!reason) return draft;
  const { remedy: _remedy, ...rest } = draft;
  const fix = `${reason} Check that nobody relies on that, then: ${draft.fix}`;
  return {
    ...rest,
    fix,
    evidence: [
      ...(draft.evidence ?? []).filter((line) => line !== NOT_NAMED),
      `It is never removed automatically. ${reason}`,
    ],
  };
}

export function deadFile({ file, size, exports }: Module, { structure, life, usersOf, holds }: Case): Draft {
  const part = life.reach.part('file', file);
  const users = usersOf(part);
  const importers = structure.graph
    .edgesTo(file)
    .filter(({ from }) => from !== file && !users.some((user) => user.file === from));
  const related = [...users, ...importers.map(({ from, line }) => ({ file: from, line }))];
  const others = [...new Set(related.map((place) => place.file))];
  const draft: Draft = {
    rule: 'dead/file',
    file,
    line: 1,
    endLine: size.lines,
    identity: exports.map(({ name }) => name).join(),
    message:
      others.length > 0
        ? `Nothing live uses this file: only dead code or an unused re-export in ${listOf(others, 3)} refers to it.`
        : 'Nothing imports this file.',
    fix: `Delete ${file}${others.length > 0 ? `, and what refers to it in ${listOf(others, 3)}` : ''}. If something outside the repository loads it, list it under "entries" in layers.config.ts.`,
    evidence: [
      others.length > 0
        ? `Its only importers take nothing from it that live code uses: ${listOf(others)}.`
        : 'No file imports it.',
      NOT_NAMED,
    ],
    related,
    lines: size.lines,
    remedy: { kind: 'delete-file' },
  };
  return unlessHeld(draft, holds.get(part));
}

type Named = Pick<Export, 'name' | 'line' | 'column'>;

function unusedExport(file: string, { name, line, column }: Named, related: Place[]): Omit<Draft, 'message' | 'fix'> {
  const taken =
    related.length > 0 ? `Only dead code refers to it: ${describe(related)}.` : `No file imports ${name} from ${file}.`;
  return { rule: 'dead/export', file, line, column, symbol: name, related, evidence: [taken, NOT_NAMED] };
}

function deadReexport(file: string, exported: Named, users: Place[]): Draft {
  return {
    ...unusedExport(file, exported, users),
    message: `${exported.name} is re-exported here, but nothing live imports it from this file.`,
    fix: `Remove ${exported.name} from the exports of ${file}${users.length > 0 ? `, along with ${describe(users)}` : ''}.`,
    remedy: { kind: 'drop-reexport' },
  };
}

function deadDeclaration(file: string, exported: Export, declaration: Declaration, users: Place[]): Draft {
  const label = declaration.name === 'default' ? 'the default export' : declaration.name;
  const effects = declaration.effects ?? false;
  const lines = declaration.endLine - declaration.line + 1;
  const along = users.length > 0 ? `, along with ${describe(users)}` : '';
  return {
    ...unusedExport(file, exported, users),
    endLine: declaration.endLine,
    message:
      users.length > 0
        ? `${label} is used only by dead code: ${describe(users)}.`
        : `${label} is exported but never used.`,
    fix: effects
      ? `Delete ${label} from ${file}${along}. Its definition runs code when the file loads: keep that call if it has an effect.`
      : `Delete ${label} (${count(lines, 'line')}) from ${file}${along}, and any helper or import that only it used.`,
    lines,
    remedy: { kind: 'delete-declaration', local: declaration.name, effects },
  };
}

function needlessExport(file: string, exported: Export, users: Place[], otherName: string | undefined): Draft {
  const use = otherName
    ? `${exported.local} is imported only as ${otherName}`
    : `${exported.local} is used only in its own file`;
  return {
    ...unusedExport(file, exported, users),
    message: `${use}, so ${exported.name === 'default' ? 'the default' : 'this'} export is needless.`,
    fix: `Stop exporting ${exported.name} from ${file}, and keep the declaration.`,
    remedy: { kind: 'drop-export', local: exported.local },
  };
}

function testOnly(file: string, exported: Export, declaration: Declaration, { structure }: Case): Draft[] {
  if (exported.isType || FOR_TESTS.test(declaration.name) || structure.roleOf(file) !== 'source') return [];
  const edges = structure.graph
    .edgesTo(file)
    .filter(
      ({ from, names }) =>
        structure.roleOf(from) === 'test' && names.some(({ name }) => name === exported.name || name === '*'),
    );
  const related = edges.map(({ from, line }) => ({ file: from, line }));
  const tests = listOf([...new Set(related.map((place) => place.file))], 3);
  const { name, line, column } = exported;
  return [
    {
      rule: 'dead/test-only',
      file,
      line,
      column,
      endLine: declaration.endLine,
      symbol: name,
      message: `Only tests reach ${declaration.name}; no shipped code uses it.`,
      fix: `Delete ${declaration.name} with its tests${tests && ` in ${tests}`}. If it is a test helper, move it beside the tests; if it should be in use, call it.`,
      evidence: ['Every path to it starts in a test file.', NOT_NAMED],
      related,
      lines: declaration.endLine - declaration.line + 1,
    },
  ];
}

/** The exports of a CommonJS file that no importer takes. They have no remedy: such a file is never edited. */
function deadCommonJsExports(file: string, { structure, groundwork, life, isSilenced }: Case): Draft[] {
  const { commonJsExports = [] } = groundwork.facts.get(file)!.code!;
  const taken = structure.graph
    .edgesTo(file)
    .flatMap(({ names }) =>
      names.flatMap(({ name, members, as }) => ((name === '*' || name === 'default') && !as ? (members ?? '*') : name)),
    );
  const isWhole =
    taken.length === 0 || taken.some((name) => name === '*' || name === 'default' || name in Object.prototype);
  if (commonJsExports.length === 0 || isWhole || life.isOpen(file) || isSilenced(file, 'exports')) return [];
  return commonJsExports
    .filter(({ name }) => !taken.includes(name))
    .map((exported) => ({
      ...unusedExport(file, exported, []),
      message: `${exported.name} is exported, but no file that loads ${file} takes it.`,
      fix: `Remove ${exported.name} from the exports of ${file}, and delete its code unless the file itself uses it.`,
    }));
}

/** The unused exports of a live file. */
export function deadExports({ file, exports, declarations }: Module, facts: Case): Draft[] {
  const { structure, life, usersOf, holds, isSilenced } = facts;
  const { part } = life.reach;
  if (facts.groundwork.facts.get(file)!.code!.opaque) return deadCommonJsExports(file, facts);
  const isTaken = (name: string): boolean => life.live.has(part('export', file, name));
  const declared = new Map(declarations.map((each) => [each.name, each]));
  // People export the types in an exported signature so that callers can name them.
  const inSignatures = new Set(
    exports.filter(({ local }) => life.isLive(file, local)).flatMap(({ local }) => declared.get(local)?.uses ?? []),
  );

  function judge(exported: Export): Draft[] {
    const { name, local, isType } = exported;
    const declaration = declared.get(local);
    const users = usersOf(part('export', file, name));
    if (isSilenced(file, isType ? 'types' : 'exports')) return [];
    if (isTaken(name)) {
      const isNamedByTests = !life.isShipped(file, local) && !life.live.has(part('all', file));
      return declaration && isNamedByTests ? testOnly(file, exported, declaration, facts) : [];
    }
    if (!declaration) return [deadReexport(file, exported, users)];
    if (!life.isLive(file, local))
      return [deadDeclaration(file, exported, declaration, [...users, ...usersOf(part('local', file, local))])];
    if (isSilenced(file, 'usedInFile') || (isType && inSignatures.has(local))) return [];
    return [
      needlessExport(
        file,
        exported,
        users,
        exports.find((other) => other.local === local && isTaken(other.name))?.name,
      ),
    ];
  }

  const passedOn = new Map(
    structure.graph.edgesFrom(file).flatMap(({ names }) => names.map((each) => [each.as, each] as const)),
  );
  const reexports = [...passedOn].flatMap(([name, { line, column, typeOnly }]) =>
    !name || name === '*' || isTaken(name) || isSilenced(file, typeOnly ? 'types' : 'exports')
      ? []
      : [deadReexport(file, { name, line, column }, usersOf(part('export', file, name)))],
  );
  const heldBy = ({ symbol = '', remedy }: Draft): string | undefined =>
    holds.get(part('export', file, symbol)) ??
    (remedy?.kind === 'delete-declaration' ? holds.get(part('local', file, remedy.local)) : undefined);
  return [...exports.flatMap(judge), ...reexports].map((draft) => unlessHeld(draft, heldBy(draft)));
}
