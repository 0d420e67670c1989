import type { ProjectContext } from './rule.ts';

/** A rule's notes, each with its file. */
export function allNotes<Note extends object>({ notes }: ProjectContext<Note>): (Note & { file: string })[] {
  return [...notes].flatMap(([file, own]) => own.map((note) => ({ ...note, file })));
}
