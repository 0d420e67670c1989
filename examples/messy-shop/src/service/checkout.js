import { saveOrder } from '../repo/orders.js';
import { newOrder } from '../types/order.js';
import { formatMoney } from '../ui/money.js';
import { priceCart } from './pricing.js';

export function checkout(customer, cart) {
  const total = priceCart(cart);
  if (total > 100_000) throw new Error(`Orders over ${formatMoney(100_000)} need approval`);
  return saveOrder(newOrder(customer, cart, total));
}
