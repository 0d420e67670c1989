import { Admin } from './service/admin.js';
import { checkout } from './service/checkout.js';
import { renderCart } from './ui/cart.js';
import { renderReceipt } from './ui/receipt.js';

const cart = [
  { sku: 'tea', quantity: 2 },
  { sku: 'mug', quantity: 1 },
];

console.log(renderCart(cart));
console.log(renderReceipt(checkout('ada', cart)));

if (process.argv.includes('--history')) console.log(Admin.history('ada').join('\n'), Admin.spent('ada'));
if (process.argv.includes('--settle')) Admin.settle('ada');
if (process.argv.includes('--ship')) Admin.ship('ada');
if (process.argv.includes('--cancel')) Admin.cancel('ada');
