/** A documentation site resolves links by rules of its own, makes pages as it builds, and checks its own links. */
import { folderOf, isWithin, nameOf } from '../../workspace/paths.ts';
import type { KnownPaths } from './paths.ts';

const SITE_SETTINGS = [
  'mkdocs.yml',
  'docusaurus.config.js',
  'docusaurus.config.ts',
  '.vitepress',
  '.vuepress',
  'astro.config.mjs',
  '_config.yml',
  'mint.json',
  'docs.json',
  'book.toml',
  'hugo.toml',
  '.eleventy.js',
  'eleventy.config.js',
  '_sidebar.md',
];

/** The folders that hold a site's settings, and `docs` if there is any site at all. */
function siteFolders(paths: KnownPaths): string[] {
  const folders = SITE_SETTINGS.flatMap((name) => paths.named(name)).map(folderOf);
  return folders.length > 0 ? ['docs', ...folders.filter(Boolean)] : [];
}

export function isInSite(paths: KnownPaths, file: string): boolean {
  return siteFolders(paths).some((folder) => isWithin(file, folder));
}

/** A readme beside the code may be copied into the site, and link as one of its pages. */
function namesSitePage(paths: KnownPaths, path: string): boolean {
  if (nameOf(path) === 'index.md') return siteFolders(paths).length > 0;
  const tail = `/${path.replace(/^(?:\.\.?\/)+/, '')}`;
  return (
    path.startsWith('../../') && paths.named(nameOf(path)).some((page) => page.endsWith(tail) && isInSite(paths, page))
  );
}

export function isSiteRoute(paths: KnownPaths, file: string, path: string): boolean {
  const isPage = /\.mdx?$/i.test(path);
  if (path.startsWith('/')) return !isPage || !paths.has(path.split('/')[1]!) || isInSite(paths, file);
  if (/\.html?$/.test(path)) return true;
  if ((isPage && isInSite(paths, file)) || namesSitePage(paths, path)) return true;
  return !/\.\w+$/.test(path) && (file.endsWith('.mdx') || isInSite(paths, file));
}
