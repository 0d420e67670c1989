import { parseCode } from './coupon-codes.js';

export function applyCoupon(cents, code) {
  const coupon = parseCode(code);
  return coupon ? Math.round(cents * (1 - coupon.percent / 100)) : cents;
}
