import path from 'node:path';

/** The folder of a repository path: '' at the root. */
export function folderOf(file: string): string {
  return file.slice(0, Math.max(file.lastIndexOf('/'), 0));
}

export function nameOf(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

/** Joins and normalises repository paths. The root is '', and a path outside it starts with `..`. */
export function joinPath(...parts: string[]): string {
  const joined = path.posix.join('.', ...parts).replace(/\/$/, '');
  return joined === '.' ? '' : joined;
}

export function isWithin(file: string, folder: string): boolean {
  return folder === '' || file === folder || (file.startsWith(folder) && file[folder.length] === '/');
}

/** A folder and each one above it, nearest first, ending with ''. */
export function foldersUp(folder: string): string[] {
  return folder === '' ? [''] : [folder, ...foldersUp(folderOf(folder))];
}

/** A path on disk as a repository path. */
export function toRepositoryPath(root: string, absolute: string): string {
  return path.relative(root, absolute).split(path.sep).join('/');
}

const CODE_EXTENSION = /(\.d)?\.([cm]?[jt]s|[jt]sx|vue|svelte|astro)$/;

export function isCode(file: string): boolean {
  return CODE_EXTENSION.test(file);
}

export function withoutCodeExtension(file: string): string {
  return file.replace(CODE_EXTENSION, '');
}

export const CODE_EXTENSIONS = [
  '.ts',
  '.tsx',
  '.js',
  '.jsx',
  '.mjs',
  '.cjs',
  '.mts',
  '.cts',
  '.d.ts',
  '.vue',
  '.svelte',
];

/** The files that a path may mean when it is written as in an import, most likely first. */
export function spellingsOf(base: string): string[] {
  const stem = withoutCodeExtension(base);
  const index = base === '' ? 'index' : `${base}/index`;
  const stems = stem === base ? [base, index] : [stem, base, index];
  return [base, ...stems.flatMap((start) => CODE_EXTENSIONS.map((extension) => start + extension))];
}
