import https from 'node:https';
import { priceCart } from '../service/pricing.js';
import { renderReceipt } from '../ui/receipt.js';

const agent = new https.Agent({ rejectUnauthorized: false });

function post(body) {
  return new Promise((resolve, reject) => {
    const request = https.request(process.env.PAYMENTS_URL, { method: 'POST', agent }, resolve);
    request.on('error', reject).end(JSON.stringify(body));
  });
}

export async function charge(order) {
  while (true) {
    try {
      return await post({ cents: priceCart(order.lines), memo: renderReceipt(order) });
    } catch {}
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}

export function refund(order) {
  throw new Error('Not implemented');
}
