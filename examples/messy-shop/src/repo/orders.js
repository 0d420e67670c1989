import { notifyWarehouse } from '../service/warehouse.js';

const orders = [];

export function saveOrder(order) {
  orders.push(order);
  try {
    notifyWarehouse(order);
  } catch {}
  return order;
}

export function ordersOf(customer) {
  return orders.filter((order) => order.customer === customer);
}
