import { formatMoney } from './money.js';

export function renderReceipt(order) {
  return `Thank you, ${order.customer}. Your order of ${formatMoney(order.total)} is ${order.state}.`;
}
