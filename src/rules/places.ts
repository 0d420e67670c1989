/** Kinds of source file that only their path gives away. */

/** Component kits are copied in whole, and offer more than any one project takes. */
export function isComponentKit(file: string): boolean {
  return /(?:^|\/)(?:components\/(?:ui|(?:ai-)?elements)|(?:shared|common)\/(?:\w+\/)?ui|ui\/(?:src\/)?(?:components|primitives))\//.test(
    file,
  );
}

export function isMock(file: string): boolean {
  return /(?:^|[/._-])(?:mocks?|fakes?)[/._-]/i.test(file);
}
