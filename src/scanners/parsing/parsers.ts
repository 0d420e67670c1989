import { availableParallelism } from 'node:os';
import { ChildCrash, startChild, type Child } from '../../workspace/child.ts';
import { specifiersInText } from '../../workspace/facts/text-mentions.ts';
import { isCode } from '../../workspace/paths.ts';
import { roleByPath } from '../../workspace/roles.ts';
import type { Batch, FileFacts } from './file-facts.ts';
import { isShallow } from './shallow.ts';

/** A few parsing processes, kept for the length of one command. */
export interface Parsers {
  /** Each file's facts as JSON, in order. Call it at most `size` times at once. */
  examine(batch: Batch): Promise<string[]>;
  size: number;
  stop(): void;
}

const BATCH_SECONDS = 120;
const MAX_PROCESSES = 4;
const NODE_OPTIONS = [
  // In kilobytes: nearly all of the usual 8 MB thread stack, where Node's default is one.
  '--stack-size=7000',
  // Syntax trees die young, every core is busy, and the process ends before deep optimising pays: a quarter less CPU.
  '--min-semi-space-size=32',
  '--single-threaded-gc',
  '--no-turbo-inlining',
];

/** A few plain files, with none of the user's code to run, are done before a child process would have started. */
function isSafeHere({ many, settings, files }: Batch): boolean {
  const decoder = new TextDecoder();
  return (
    !many && !settings.source && files.every(({ file, content }) => !isCode(file) || isShallow(decoder.decode(content)))
  );
}

export function createParsers(root: string): Parsers {
  const idle: Child<Batch, string[]>[] = [];
  const started: Child<Batch, string[]>[] = [];

  function start(): Child<Batch, string[]> {
    started.push(startChild('parser', { cwd: root, timeoutSeconds: BATCH_SECONDS, nodeOptions: NODE_OPTIONS }));
    return started.at(-1)!;
  }

  /** After a crash, halves the batch until the file that caused it stands alone. */
  async function examine(batch: Batch): Promise<string[]> {
    const child = idle.pop() ?? start();
    try {
      const answers = await child.ask(batch);
      idle.push(child);
      return answers;
    } catch (error) {
      // With no files at all, the fault is in the settings or the installation.
      if (!(error instanceof ChildCrash) || batch.files.length === 0) throw error;
      await examine({ ...batch, files: [] });
      if (batch.files.length === 1) return [JSON.stringify(crashed(batch.files[0]!, error))];
      const half = batch.files.length >> 1;
      const first = await examine({ ...batch, files: batch.files.slice(0, half) });
      return [...first, ...(await examine({ ...batch, files: batch.files.slice(half) }))];
    }
  }

  return {
    examine: async (batch) =>
      isSafeHere(batch) ? (await import('./examine-batch.ts')).examineBatch(batch) : examine(batch),
    size: Math.min(availableParallelism(), MAX_PROCESSES),
    stop: () => started.forEach((child) => child.stop()),
  };
}

function crashed({ file, content }: Batch['files'][number], crash: ChildCrash): FileFacts {
  return {
    role: roleByPath(file),
    problem: `The parser gave up on it (${crash.message}). It may be nested too deeply, or a house rule may not end.`,
    specifiers: specifiersInText(new TextDecoder().decode(content)),
  };
}
