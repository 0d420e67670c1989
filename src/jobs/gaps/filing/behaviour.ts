import { gitRecords, type Repository } from '../../../workspace/git.ts';
import { isSource } from '../../../workspace/roles.ts';
import { blobTree, readTexts } from '../../../workspace/tree.ts';

/** No case would assert on these. */
const LOG_STATEMENT = /^\s*(console|log|logger)\.(once\.)?(log|trace|debug|info|warn|error)\(.*\);$/gm;

/** Larger files are taken to have changed. */
const MAX_CHARACTERS = 1_000_000;

/** What is left of a file at run time: no types, comments, layout or logging. */
async function runtimeOf(file: string, text: string): Promise<string> {
  if (!/\.[cm]?[jt]sx?$/.test(file) || text.length > MAX_CHARACTERS) return text;
  const { default: ts } = await import('typescript');
  const compilerOptions = { target: ts.ScriptTarget.ESNext, jsx: ts.JsxEmit.Preserve, removeComments: true };
  try {
    const { outputText } = ts.transpileModule(text, { fileName: file, compilerOptions });
    return outputText.replace(LOG_STATEMENT, '').replace(/^export \{\};$|\s+/gm, '');
  } catch {
    // Nesting too deep for the compiler: the text itself is compared.
    return text;
  }
}

/** Whether a commit changes what its source files do. */
export async function changesBehaviour(repository: Repository, commit: string): Promise<boolean> {
  const fields = await gitRecords(repository.root, ['diff-tree', '-r', '-z', '--no-commit-id', '--no-renames', commit]);
  for (let index = 0; index < fields.length; index += 2) {
    const [[, , before = '', after = ''], file] = [fields[index]!.split(' '), fields[index + 1]!];
    if (!isSource(file)) continue;
    // An id of zeros stands for a file that is not there.
    const blobs = [before, after].filter((blob) => /[^0]/.test(blob));
    const texts = await readTexts(blobTree(repository, new Map(blobs.map((blob) => [blob, blob]))), blobs);
    const [old, now] = await Promise.all([before, after].map((blob) => runtimeOf(file, texts.get(blob) ?? '')));
    if (old !== now) return true;
  }
  return false;
}
