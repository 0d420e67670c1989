/** Long enough to be reported when it stands in two places. */
export const copiedFunction = (
  name: string,
) => `export function ${name}(items: { price: number; count: number }[], rate: number) {
  let total = 0;
  for (const item of items) {
    if (item.count <= 0) throw new RangeError('A count must be positive.');
    const gross = item.price * item.count;
    total += gross > 1000 ? gross * 0.95 : gross;
  }
  const tax = Math.round(total * rate * 100) / 100;
  if (Number.isNaN(tax)) throw new TypeError('The rate is not a number.');
  return { total, tax, due: total + tax };
}\n`;
