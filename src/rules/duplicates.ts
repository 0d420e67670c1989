import type { Rule } from './rule.ts';

const CART = `export function cartTotal(items) {
  const live = items.filter((item) => item.count > 0);
  const sum = live.reduce((total, item) => total + item.price * item.count, 0);
  return Math.round(sum * 100) / 100;
}`;

const send = (name: string, method: string): string => `async function ${name}(url, body) {
  const reply = await fetch(url, { method${method}, body: JSON.stringify(body) });
  // …ten more lines of checking and parsing
}`;

/** Found by the duplicates scanner. */
export const duplicateRules: Rule[] = [
  {
    id: 'duplicates/clone',
    severity: 'warning',
    summary: 'A function or block that repeats another, exactly or with its variables renamed.',
    reason:
      'A fix to one copy misses the others, and agents copy what they find. One finding covers a whole family of ' +
      'copies, across JavaScript and TypeScript. Imports, comments, types, data tables, generated code and tests are ' +
      'exempt, and so is code too short to repay a shared function.',
    example: {
      invalid: `// cart.js\n${CART}\n\n// order.js\n${CART.replace('cartTotal', 'orderTotal').replaceAll('item', 'row')}`,
      valid: `// cart.js\n${CART}\n\n// order.js\nimport { cartTotal } from './cart.js';`,
    },
  },
  {
    id: 'duplicates/similar',
    severity: 'warning',
    summary: 'Functions or blocks that differ only in a few names, values or steps.',
    reason:
      'Near copies drift apart, and a reader must compare them line by line to learn how they differ. They are ' +
      'reported only when a few parameters would cover the differences. The exemptions of duplicates/clone apply.',
    example: {
      invalid: `${send('create', ": 'POST'")}\n\n${send('update', ": 'PUT'")}`,
      valid: send('send', '').replace('(url', '(method, url'),
    },
  },
];
