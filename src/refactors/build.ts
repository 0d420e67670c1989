import { readFileSync } from 'node:fs';
import path from 'node:path';
import { hashOf } from '../model/hash.ts';
import { isLockfile } from '../workspace/package-manager.ts';
import { changedFiles, treeWith } from './commits.ts';
import type { Contents, Editor } from './editing/editor.ts';
import { Refusal } from './editing/refusal.ts';
import { findFormatter } from './formatter.ts';
import { lockfileUpdater } from './lockfile.ts';
import { applyChanges, type Change } from './plan.ts';
import type { Base, Candidate } from './verify/step.ts';
import type { Trial } from './verify/trial.ts';
import { writeContents } from './write.ts';

export interface Built extends Candidate {
  contents: Contents;
}

/** Makes a git tree of some changes: edited, formatted, and with the lockfile following. */
export type Build = (changes: readonly Change[]) => Promise<Built | Refusal>;

export function builder(trial: Trial, base: Base, editor: Editor): Build {
  const { checkout } = trial;
  const formatter = findFormatter(trial, base.project, base.tree);
  const updateLockfiles = lockfileUpdater(trial, base);
  const builds = new Map<string, Promise<Built | Refusal>>();
  const lockfiles = new Map<string, Promise<Contents>>();

  function lockfilesFor(changes: readonly Change[], edited: Contents): Promise<Contents> | Contents {
    const files = changes.filter(({ kind }) => kind === 'dependencies').flatMap((change) => change.files);
    if (!files.some(isLockfile)) return new Map();
    const manifests = [...edited].filter(([file]) => files.includes(file));
    const key = hashOf(manifests);
    if (!lockfiles.has(key)) lockfiles.set(key, updateLockfiles(new Map(manifests)));
    return lockfiles.get(key)!;
  }

  async function build(changes: readonly Change[]): Promise<Built> {
    const result = applyChanges(editor, changes);
    if (result instanceof Refusal) throw result;
    const edited = result.contents();
    const contents = new Map([...edited, ...(await lockfilesFor(changes, edited))]);
    const toFormat = await formatter.tidyOnBase([...edited.keys()].filter((file) => edited.get(file)));
    await trial.show(base.tree);
    writeContents(checkout.root, contents);
    await formatter.format(toFormat);
    for (const file of toFormat) contents.set(file, readFileSync(path.join(checkout.root, file)));
    const tree = await treeWith(checkout, base.tree, contents.keys());
    const files = await changedFiles(checkout, base.tree, tree);
    return { tree, files, contents, fixes: changes.flatMap(({ findings }) => findings) };
  }

  return (changes) => {
    const key = changes.map(({ findings }) => findings[0]!.fingerprint).join();
    const asRefusal = (error: unknown): Refusal | Promise<never> =>
      error instanceof Refusal ? error : Promise.reject(error);
    if (!builds.has(key)) builds.set(key, build(changes).catch(asRefusal));
    return builds.get(key)!;
  };
}
