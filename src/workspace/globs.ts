import picomatch from 'picomatch';

/**
 * Matches repository paths against globs as people write them: a bare folder stands for all below it, a leading
 * `./` or `/` means the root, and `!glob` takes matches away.
 */
export function globMatcher(globs: readonly string[]): (file: string) => boolean {
  const compile = (patterns: string[]): ((file: string) => boolean) => {
    if (patterns.length === 0) return () => false;
    const bare = patterns.map((glob) => glob.trim().replace(/^\.?\/|\/$/g, '') || '**');
    // A trailing `*` means one level only, so it does not stand for folders.
    const matches = picomatch([...bare, ...bare.filter((glob) => !glob.endsWith('*')).map((glob) => `${glob}/**`)], {
      dot: true,
    });
    return (file) => matches(file);
  };
  const included = compile(globs.filter((glob) => !glob.startsWith('!')));
  const excluded = compile(globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)));
  return (file) => included(file) && !excluded(file);
}

/** A path as a glob that matches only it: Next.js folders have brackets and parentheses in their names. */
export const literalGlob = (folder: string): string => folder.replace(/[()[\]{}*?!|\\]/g, '\\$&');
