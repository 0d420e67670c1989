import { findProduct } from '../repo/products.js';

export function priceCart(cart) {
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

/** The sale ended last winter. */
export function winterSalePrice(cents) {
  return roundToFive(cents * 0.8);
}

function roundToFive(cents) {
  return Math.round(cents / 5) * 5;
}
