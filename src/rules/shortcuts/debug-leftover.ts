import type { Comment, Node } from 'oxc-parser';
import type { TextEdit } from '../../model/finding.ts';
import type { CodeContext } from '../../model/rule.ts';
import { hashOf } from '../../model/hash.ts';
import { lazily } from '../../config/lazy.ts';
import { proseAbove } from '../comments.ts';
import { isCopiedIn } from '../places.ts';
import type { Rule } from '../rule.ts';
import { functionName, PRODUCTION } from '../syntax.ts';

const oxc = lazily<typeof import('oxc-parser')>('oxc-parser');

const FEWEST_LINES = 2;
const MOST_INTRO_LINES = 2;
const MENU_REACH = 200;
const ENDS_LIKE_CODE = /[;})\]]\s*$/;
const STARTS_LIKE_CODE =
  /^\s*(?:(?:const|let|var|function|class|import|export|return|await|async|throw|try|interface|type)\b|(?:if|for|while|switch) ?\(|[\w$.]+(?:\(| [+-]?= ))/;

/** A formula, or a sample of another language, can parse too. */
const ONLY_IN_CODE = /[;{]\s*$|\b(?:const|let|await|return|import|this|console)\b|=>/;

/** An introduction with these words, or ending in a colon, offers the code to the reader. So may one that we cannot read. */
const KEPT_TO_READ =
  /example|e\.g\.|usage|uncomment|enable|restore|instead|like|equivalent|same as|todo|fixme|note|until|because|debug|would|:\s*$|[^\P{L}\p{sc=Latin}]/imu;

/** Line comments that follow one another and have their lines to themselves. */
function runsOf({ comments, text }: CodeContext): Comment[][] {
  const runs: Comment[][] = [];
  for (const comment of comments) {
    if (comment.type !== 'Line') continue;
    const before = runs.at(-1)?.at(-1);
    const lineStart = text.lastIndexOf('\n', comment.start) + 1;
    if (text.slice(lineStart, comment.start).trim() !== '') continue;
    if (before && lineStart - before.end <= '\r\n'.length) runs.at(-1)!.push(comment);
    else runs.push([comment]);
  }
  return runs.filter((run) => run.length >= FEWEST_LINES && ENDS_LIKE_CODE.test(run.at(-1)!.value));
}

function parses(code: string): boolean {
  const wrapped = [code, `async function* f() {for (;;) {\n${code}\n}}`, `class C {\n${code}\n}`];
  return wrapped.some((candidate) => oxc().parseSync('comment.tsx', candidate).errors.length === 0);
}

/** Calls of one function that live code above also makes: a list of things to switch on. */
function isMenu({ text }: CodeContext, start: number, code: readonly string[]): boolean {
  const call = /^\s*([\w$.]+\()/.exec(code[0]!)?.[1];
  if (!call || call.startsWith('console.') || !code.every((line) => line.trim().startsWith(call))) return false;
  return text.slice(Math.max(0, start - MENU_REACH), start).includes(call);
}

function checkRun(context: CodeContext, run: Comment[]): void {
  const lines = run.map(({ value }) => value);
  const first = lines.findIndex((line) => STARTS_LIKE_CODE.test(line));
  if (first < 0 || first > MOST_INTRO_LINES) return;
  if (KEPT_TO_READ.test(proseAbove(context, run[first]!))) return;
  const code = lines.slice(first).filter((line) => line.trim() !== '');
  if (code.length < FEWEST_LINES || !code.some((line) => ONLY_IN_CODE.test(line)) || !parses(code.join('\n'))) return;
  if (isMenu(context, run[first]!.start, code)) return;
  context.report({
    at: { start: run[first]!.start, end: run.at(-1)!.end },
    identity: hashOf(code.map((line) => line.trim())),
    message: `These ${lines.length - first} lines are commented-out code.`,
    fix: 'Delete them; git keeps the old version. If they must stay, say why in a line above that ends with a colon.',
    lines: lines.length - first,
  });
}

/** Takes the statement's line, if it stands alone in a block and on that line. */
function removal({ text, ancestors }: CodeContext, node: Node): TextEdit[] | undefined {
  const start = text.lastIndexOf('\n', node.start) + 1;
  const end = text.indexOf('\n', node.end) + 1;
  const alone = end > 0 && /^[ \t]*debugger;?\s*$/.test(text.slice(start, end));
  const siblings = ancestors.at(-1)!;
  return alone && siblings.type === 'BlockStatement' && siblings.body.length > 1
    ? [{ start, end, text: '' }]
    : undefined;
}

export const debugLeftover: Rule = {
  id: 'shortcuts/debug-leftover',
  severity: 'warning',
  summary: 'A `debugger` statement, or two or more lines of commented-out code.',
  reason:
    'One stops the program, and the other misleads whoever searches the code. A comment counts as code only if it ' +
    'parses. Exempt: code introduced as an example or with a reason, block comments, copied files and tests.',
  example: {
    invalid: '// const total = sum(prices);\n// show(total);\nshow(cart.total);',
    valid: '// For example:\n// const total = sum(prices);\n// show(total);\nshow(cart.total);',
  },
  roles: PRODUCTION,
  visit: (context) => ({
    // A file with no code at all is a dead file.
    Program: ({ body }) =>
      body.length > 0 && !isCopiedIn(context) && runsOf(context).forEach((run) => checkRun(context, run)),
    DebuggerStatement(node) {
      const symbol = functionName(context.ancestors);
      if (/debug|breakpoint/i.test(symbol ?? '')) return;
      context.report({
        at: node,
        symbol,
        message: 'A debugger statement was left in.',
        fix: 'Delete it.',
        edits: removal(context, node),
      });
    },
  }),
};
