export const ORDER_STATES = ['placed', 'paid', 'shipped'];

export function newOrder(customer, lines, total) {
  return { customer, lines, total, state: ORDER_STATES[0] };
}

/** Orders had numeric states before they had names. */
export function stateFromCode(code) {
  return ORDER_STATES[code] ?? 'unknown';
}
