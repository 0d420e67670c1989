/** Kinds of source file that have no role of their own. */
import type { CodeContext } from '../model/rule.ts';

/** Component kits are copied in whole, and offer more than any one project takes. */
export function isComponentKit(file: string): boolean {
  return /(?:^|\/)(?:components\/(?:ui|(?:ai-)?elements)|(?:shared|common)\/(?:\w+\/)?ui|ui\/(?:src\/)?(?:components|primitives))\/|(?:^|\/)icons\.[jt]sx$/.test(
    file,
  );
}

export function isMock(file: string): boolean {
  return /(?:^|[/._-])(?:mocks?|fakes?|demos?)[/._-]/i.test(file);
}

/** Its first comments say that it is somebody else's code, which is best kept close to the original. */
export function isCopiedIn({ comments }: CodeContext): boolean {
  const header = comments.slice(0, 3).filter(({ start }) => start < 200);
  return header.some(({ value }) =>
    /modified version of|(?:copied|vendored|forked|taken|refactored) from/i.test(value),
  );
}
