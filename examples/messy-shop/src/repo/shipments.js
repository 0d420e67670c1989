import https from 'node:https';
import { priceCart } from '../service/pricing.js';
import { renderCart } from '../ui/cart.js';
import { formatMoney } from '../ui/money.js';

const shipments = new Map();

export function bookShipment(order) {
  const id = `${order.customer}-${Date.now()}`;
  const insured = formatMoney(priceCart(order.lines));
  console.log('booking', id);
  shipments.set(id, { slip: renderCart(order.lines), insured, booked: Date.now(), due: Date.now() + 259_200_000 });
  const request = https.request(process.env.COURIER_URL, { method: 'PUT', rejectUnauthorized: false });
  request.end(JSON.stringify(shipments.get(id)));
  console.log('booked', id);
  return id;
}

export function isLate(id) {
  console.log('checking', id, shipments.get(id));
  return shipments.get(id).due < Date.now();
}
