import type { Draft } from '../../model/finding.ts';
import { isCode } from '../../workspace/paths.ts';
import { readTexts } from '../../workspace/tree.ts';
import type { Groundwork } from '../structure.ts';

/** Its findings are unknown, so a file counts once more for each this many lines: more than messy code would. */
const LINES_A_FINDING = 20;
const MOST_LINES = 1000;

/** In a complete scan, source that cannot be read is source that nothing uses. Breaking it must not shed its debt. */
export async function unreadableFiles({ tree, facts }: Groundwork): Promise<Draft[]> {
  const files = [...facts].filter(([file, { role, problem }]) => problem && role === 'source' && isCode(file));
  const texts = await readTexts(
    tree,
    files.map(([file]) => file),
  );
  return files.map(([file, { problem }]) => ({
    rule: 'dead/unreadable',
    file,
    line: 1,
    identity: '',
    message: `${problem} No live code imports it.`,
    fix: `Repair ${file} or delete it. If it is a template, list it under "ignore" in layers.config.ts.`,
    scale: 1 + texts.get(file)!.split('\n', MOST_LINES).length / LINES_A_FINDING,
  }));
}
