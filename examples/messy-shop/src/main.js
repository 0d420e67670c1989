import { checkout } from './service/checkout.js';
import { renderCart } from './ui/cart.js';
import { renderReceipt } from './ui/receipt.js';

const cart = [
  { sku: 'tea', quantity: 2 },
  { sku: 'mug', quantity: 1 },
];

console.log(renderCart(cart));
console.log(renderReceipt(checkout('ada', cart)));
