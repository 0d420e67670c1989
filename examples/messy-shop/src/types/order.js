import { findProduct } from '../repo/products.js';
import { formatMoney } from '../ui/money.js';

export const ORDER_STATES = ['placed', 'paid', 'shipped'];

export function newOrder(customer, lines, total) {
  const label = `${findProduct(lines[0].sku).name}, ${formatMoney(total)}`;
  return { customer, lines, total, label, state: ORDER_STATES[0] };
}

/** Orders had numeric states before they had names. */
export function stateFromCode(code) {
  return ORDER_STATES[code] ?? 'unknown';
}
