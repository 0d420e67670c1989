import type { Spread } from '../../model/priorities.ts';
import { count } from '../../model/words.ts';

/** Points to one decimal place. A loss or gain too small for that is still not nothing. */
export function points(amount: number): string {
  return amount > 0 && amount < 0.05 ? '<0.1' : amount.toFixed(1);
}

export function paceOf({ copies, rate }: Spread): string {
  return `${count(copies.length, 'new file')}, ${rate} a week`;
}

/** Leaves nothing that could end a Markdown link. */
export function urlPath(file: string): string {
  const encode = (part: string): string => encodeURIComponent(part).replaceAll('(', '%28').replaceAll(')', '%29');
  return file.split('/').map(encode).join('/');
}
