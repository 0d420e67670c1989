import { ordersOf } from '../repo/orders.js';
import { renderCart } from '../ui/cart.js';

const pickList = [];

export function notifyWarehouse(order) {
  pickList.push({ slip: renderCart(order.lines), firstOrder: ordersOf(order.customer).length === 1 });
}
