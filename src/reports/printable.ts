/** Control characters, and the marks that reorder or break a line unseen. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** Users' text as one line that cannot steer a terminal. */
export function printable(text: string): string {
  return text
    .replace(/\r?\n[ \t]*/g, ' ')
    .replaceAll('\t', '  ')
    .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
