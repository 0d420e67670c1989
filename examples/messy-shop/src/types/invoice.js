import { ordersOf } from '../repo/orders.js';
import { isLate } from '../repo/shipments.js';
import { renderReceipt } from '../ui/receipt.js';

export function newInvoice(order, shipment) {
  console.log('invoice for', order.customer);
  return {
    number: ordersOf(order.customer).length,
    text: renderReceipt(order),
    issued: Date.now(),
    due: Date.now() + (isLate(shipment) ? 60 : 30) * 86_400_000,
  };
}
