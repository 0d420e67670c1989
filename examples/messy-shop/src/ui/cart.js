import { findProduct } from '../repo/products.js';
import { formatMoney } from './money.js';

function cartTotal(cart) {
  let total = 0;
  for (const item of cart) {
    const product = findProduct(item.sku);
    if (item.quantity > product.stock) {
      throw new Error(`Only ${product.stock} of ${product.name} left`);
    }
    const discount = item.quantity >= 10 ? 0.9 : 1;
    total += Math.round(product.cents * item.quantity * discount);
  }
  const shipping = total >= 5000 ? 0 : 490;
  return total + shipping;
}

export function renderCart(cart) {
  const lines = cart.map((item) => `${item.quantity} x ${findProduct(item.sku).name}`);
  return [...lines, `To pay: ${formatMoney(cartTotal(cart))}`].join('\n');
}
