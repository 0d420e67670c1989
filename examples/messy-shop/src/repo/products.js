const PRODUCTS = [
  { sku: 'tea', name: 'Green tea', cents: 450, stock: 40 },
  { sku: 'mug', name: 'Mug', cents: 1200, stock: 6 },
  { sku: 'pot', name: 'Teapot', cents: 3400, stock: 2 },
];

export function findProduct(sku) {
  const product = PRODUCTS.find((candidate) => candidate.sku === sku);
  if (!product) throw new Error(`No product ${sku}`);
  return product;
}

export function searchProducts(words) {
  return PRODUCTS.filter((product) => product.name.toLowerCase().includes(words.toLowerCase()));
}
