import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkout } from '../src/service/checkout.js';
import { renderCart } from '../src/ui/cart.js';
import { renderReceipt } from '../src/ui/receipt.js';

const cart = [{ sku: 'tea', quantity: 2 }];

test('the cart shows its total with shipping', () => {
  assert.equal(renderCart(cart), '2 x Green tea\nTo pay: $13.90');
});

test('checking out gives a receipt', () => {
  assert.equal(renderReceipt(checkout('ada', cart)), 'Thank you, ada. Your order of $13.90 is placed.');
});

test('nobody can order more than is in stock', () => {
  assert.throws(() => checkout('ada', [{ sku: 'pot', quantity: 3 }]), /Only 2 of Teapot left/);
});

test('a large order works', () => {
  checkout('grace', [{ sku: 'tea', quantity: 12 }]);
});

test.skip('a refund restocks the shelf', () => {
  assert.fail();
});
