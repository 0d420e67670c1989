import { messageOf } from '../../model/errors.ts';
import type { Edge, Project } from '../../workspace/project.ts';
import { isScript } from '../editing/outline.ts';
import { beyond, type Base, type Step } from './step.ts';
import type { Trial } from './trial.ts';
import type { CompilerError } from './type-errors.ts';

const NAME = 'Changed files parse, with no new type error';

/** The changed files, the files that pass their names on, and those that take any of these names. */
function affectedFiles({ graph }: Project, changed: ReadonlySet<string>): string[] {
  const affected = new Set(changed);
  const takesChanged = ({ to, names }: Edge): boolean =>
    names.some(({ name }) => {
      const origin = graph.originOf(to!, name);
      return name === '*' || (origin && [origin.file, ...origin.route].some((file) => changed.has(file)));
    });
  const sources = new Set(changed);
  for (const source of sources) {
    for (const edge of graph.edgesTo(source)) {
      if (!changed.has(source) && !takesChanged(edge)) continue;
      affected.add(edge.from);
      if (edge.kind === 'reexport') sources.add(edge.from);
    }
  }
  return [...affected].filter(isScript);
}

/** A message may quote a type by a name that the change replaced, and a missing name has many codes. */
function keyOf({ file, message }: CompilerError): string {
  return `${file} ${/Cannot find name '.*?'/.exec(message) ?? message.split(':', 1)}`;
}

/** Our own type check, which needs no script and no installed compiler. */
export function typesStep(trial: Trial, base: Base): Step {
  const onBase = new Map<string, CompilerError[]>();
  const newErrors = async (tree: string, files: string[]): Promise<CompilerError[]> => {
    const errors = await trial.typeErrors(tree, files);
    const withErrors = [...new Set(errors.map(({ file }) => file))];
    const unknown = withErrors.filter((file) => !onBase.has(file));
    const old = unknown.length > 0 ? await trial.typeErrors(base.tree, unknown) : [];
    for (const file of unknown)
      onBase.set(
        file,
        old.filter((error) => error.file === file),
      );
    const before = withErrors.flatMap((file) => onBase.get(file)!);
    return beyond(errors, before, keyOf);
  };
  return async ({ tree, files }) => {
    const affected = affectedFiles(base.project, new Set(files.map(({ file }) => file)));
    if (affected.length === 0) return { checks: [] };
    trial.progress('Checking types');
    try {
      const errors = await newErrors(tree, affected);
      if (!errors[0]) return { checks: [{ name: NAME, outcome: 'passed' }] };
      const note = `${errors[0].file}: ${errors[0].message}`;
      return { checks: [{ name: NAME, outcome: 'failed', note }], suspects: errors.map(({ file }) => file) };
    } catch (error) {
      const note = `The compiler gave no answer: ${messageOf(error)}`;
      return { checks: [{ name: NAME, outcome: 'failed', note }], broken: true };
    }
  };
}
