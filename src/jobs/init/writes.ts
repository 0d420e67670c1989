import { isUtf8 } from 'node:buffer';
import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { messageOf, UserError } from '../../model/errors.ts';
import type { Repository } from '../../workspace/git.ts';
import { toRepositoryPath } from '../../workspace/paths.ts';
import type { FileChange } from './step.ts';

export interface Write {
  /** Relative to the repository. */
  file: string;
  text: string;
  isNew: boolean;
  executable: boolean;
}

/** A link in the repository, to a file or to a folder on the way, must not make us write elsewhere. */
function assertInside({ root, privateDir }: Repository, target: string): void {
  let present = target;
  while (!lstatSync(present, { throwIfNoEntry: false })) present = path.dirname(present);
  const real = existsSync(present) ? realpathSync(present) + path.sep : '';
  if ([root, path.dirname(privateDir)].some((folder) => real.startsWith(realpathSync(folder) + path.sep))) return;
  throw new UserError('it is behind a link that leads out of the repository');
}

function toWrite(repository: Repository, { file, edit, executable = false }: FileChange): Write | undefined {
  const target = path.resolve(repository.root, file);
  assertInside(repository, target);
  const bytes = existsSync(target) ? readFileSync(target) : undefined;
  if (bytes && (!isUtf8(bytes) || bytes.includes(0))) throw new UserError('it is not UTF-8 text');
  const saved = bytes?.toString() ?? '';
  const mark = saved.startsWith('\uFEFF') ? '\uFEFF' : '';
  const isCrlf = saved.includes('\r\n') && !/(?<!\r)\n/.test(saved);
  const current = bytes && (isCrlf ? saved.replaceAll('\r\n', '\n') : saved).slice(mark.length);
  const edited = edit(current);
  if (edited === undefined || edited === current) return undefined;
  const text = mark + (isCrlf ? edited.replaceAll('\n', '\r\n') : edited);
  return { file: toRepositoryPath(repository.root, target), text, isNew: !bytes, executable };
}

/** What a step's changes come to, given the files as they are now. */
export function planWrites(repository: Repository, changes: readonly FileChange[]): Write[] {
  return changes.flatMap((change) => {
    try {
      return toWrite(repository, change) ?? [];
    } catch (error) {
      throw new UserError(`Cannot add to ${change.file}: ${messageOf(error)}`);
    }
  });
}

export function applyWrite({ root }: Repository, { file, text, isNew, executable }: Write): void {
  const target = path.join(root, file);
  mkdirSync(path.dirname(target), { recursive: true });
  writeFileSync(target, text);
  if (executable && isNew) chmodSync(target, statSync(target).mode | 0o111);
}
