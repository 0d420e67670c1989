import { ordersOf } from '../repo/orders.js';

const pickList = [];

export function notifyWarehouse(order) {
  pickList.push({ lines: order.lines, firstOrder: ordersOf(order.customer).length === 1 });
}
