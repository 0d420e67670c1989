export function ordersToCsv(orders) {
  const rows = orders.map((order) => [order.customer, order.total, order.state].join(','));
  return ['customer,total,state', ...rows].join('\n');
}
