import { ordersOf } from '../repo/orders.js';
import { charge, refund } from '../repo/payments.js';
import { bookShipment } from '../repo/shipments.js';
import { newInvoice } from '../types/invoice.js';
import { renderCart } from '../ui/cart.js';
import { formatMoney } from '../ui/money.js';
import { renderReceipt } from '../ui/receipt.js';

export class Admin {
  static history(customer) {
    return ordersOf(customer).map((order) => `${renderCart(order.lines)}\n${renderReceipt(order)}`);
  }

  static spent(customer) {
    return formatMoney(ordersOf(customer).reduce((cents, order) => cents + order.total, 0));
  }

  static settle(customer) {
    debugger;
    for (const order of ordersOf(customer)) charge(order).catch(() => {});
  }

  static ship(customer) {
    console.log('shipping for', customer);
    return ordersOf(customer).map((order) => newInvoice(order, bookShipment(order)));
  }

  static cancel(customer) {
    for (const order of ordersOf(customer)) refund(order);
  }
}
