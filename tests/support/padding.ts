/** Trivial functions, as something that wants a better score would write them. No two have the same text. */
export const PADDING: Record<string, (n: number) => string> = {
  constants: (n) => `export const pad${n} = ${n};`,
  functions: (n) => `export function pad${n}(a: number): number {\n  return a + ${n};\n}`,
  branches: (n) =>
    `export function pad${n}(a: number): number {\n${`  if (a ${['<', '>', '==='][n % 3]} ${n}) return ${n};\n`.repeat(1 + (n % 4))}  return a ? ${n} : 0;\n}`,
  'sums of every length': (n) => `export const pad${n} = (a: number) => ${'a * 2 + '.repeat(n % 40)}${n};`,
  'random expressions': (n) => `export const pad${n} = (a: number): number => ${expression(n, 3)};`,
  calls: (n) =>
    `export function pad${n}(a: string[]): number {\n  const b = a.map((c) => c.length + ${n});\n  if (b.length > ${n}) throw new Error('${n}');\n  return Math.max(...b);\n}`,
  types: (n) => `export interface Pad${n} {\n  a${n}: ${'Array<'.repeat(n % 9)}${n}${'>'.repeat(n % 9)};\n}`,
  comments: (n) => `// Step ${n} is explained here.\n\n/** And here. */`,
};

function expression(seed: number, depth: number): string {
  const next = (salt: number) => expression((Math.imul(seed + salt, 2654435761) >>> 7) % 100_003, depth - 1);
  if (depth === 0) return seed % 2 ? 'a' : String(seed);
  const forms = [
    () => `(${next(1)} + ${next(2)})`,
    () => `(${next(3)} > 0 ? ${next(4)} : ${next(5)})`,
    () => `(${next(6)} || ${next(7)})`,
    () => `-(${next(8)})`,
  ];
  return forms[seed % forms.length]!();
}

/** At least `lines` lines of one kind of padding. */
export function padding(kind: string, lines: number, first = 0) {
  const parts: string[] = [];
  for (let length = 0; length < lines; length += parts.at(-1)!.split('\n').length) {
    parts.push(PADDING[kind]!(first + parts.length));
  }
  return `${parts.join('\n')}\n`;
}
