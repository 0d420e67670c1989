import { messageOf, UserError } from '../model/errors.ts';
import { scrubbedEnv } from './environment.ts';
import { endWithParent, forkGroup, killGroup } from './process-group.ts';

export interface ChildOptions {
  cwd: string;
  /** The limit for each question. */
  timeoutSeconds: number;
  allowEnv?: readonly string[];
  env?: Record<string, string>;
  nodeOptions?: string[];
}

/** One of our own child processes. It takes one question at a time. */
export interface Child<Question, Answer> {
  ask(question: Question): Promise<Answer>;
  stop(): void;
}

/** The process ended, or was ended, without an answer. */
export class ChildCrash extends Error {
  override name = 'ChildCrash';
}

type Reply<Answer> = { answer: Answer } | { error: string; usersFault: boolean };

/** Starts `src/children/NAME.ts` with a scrubbed environment. What it prints is dropped: answers come by message. */
export function startChild<Question, Answer>(name: string, options: ChildOptions): Child<Question, Answer> {
  const child = forkGroup(name, [], {
    cwd: options.cwd,
    env: { ...scrubbedEnv(options.allowEnv), NODE_EXTRA_CA_CERTS: undefined, ...options.env },
    execArgv: options.nodeOptions ?? [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const ended = new Promise<never>((_, reject) => {
    child.on('error', (error) => reject(new ChildCrash(error.message)));
    child.on('close', (code, signal) => reject(new ChildCrash(`its process ended with ${signal ?? `exit ${code}`}`)));
  });
  ended.catch(() => {
    // Only a question that is still open cares.
  });
  const stop = (): void => killGroup(child.pid);
  const ask = async (question: Question): Promise<Answer> => {
    let timer: NodeJS.Timeout | undefined;
    const reply = new Promise<Reply<Answer>>((resolve, reject) => {
      child.once('message', resolve);
      child.send({ question });
      timer = setTimeout(() => {
        reject(new ChildCrash(`it took more than ${options.timeoutSeconds} seconds`));
        stop();
      }, options.timeoutSeconds * 1000);
    });
    const outcome = await Promise.race([reply, ended]).finally(() => clearTimeout(timer));
    if ('answer' in outcome) return outcome.answer;
    throw outcome.usersFault ? new UserError(outcome.error) : new Error(outcome.error);
  };
  return { ask, stop };
}

export async function askOnce<Question, Answer>(
  name: string,
  question: Question,
  options: ChildOptions,
): Promise<Answer> {
  const child = startChild<Question, Answer>(name, options);
  return child.ask(question).finally(child.stop);
}

/** The child's side of `startChild`. */
export function serve<Question, Answer>(answer: (question: Question) => Answer | Promise<Answer>): void {
  endWithParent();
  process.on('message', async ({ question }: { question: Question }) => {
    try {
      process.send!({ answer: await answer(question) });
    } catch (error) {
      process.send!({ error: messageOf(error), usersFault: error instanceof UserError });
    }
  });
}
