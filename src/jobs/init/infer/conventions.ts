/** The names that layers usually have, with their other spellings, from the earliest layer to the latest. */
const LAYERS: [name: string, spellings: string][] = [
  ['types', 'type typings interfaces contracts'],
  ['constants', 'consts'],
  ['config', 'configs configuration settings'],
  ['shared', 'common lib libs util utils helpers core'],
  ['domain', 'model models entity entities schema schemas'],
  ['ports', 'port'],
  ['dto', 'dtos'],
  ['repo', 'repos repository repositories database db data dao persistence'],
  ['service', 'services'],
  ['application', 'use-cases usecases commands queries'],
  ['state', 'store stores context contexts'],
  ['hooks', 'composables'],
  ['infrastructure', 'infra adapters'],
  ['runtime', 'jobs workers'],
  ['api', 'controller controllers resolver resolvers routes router handlers http presentation'],
  ['ui', 'components views screens'],
  ['app', 'pages cli'],
];

const BY_SPELLING = new Map(
  LAYERS.flatMap(([name, others]) => [name, ...others.split(' ')].map((word) => [word, name])),
);

/** The kind of layer that a folder or file with this name usually is. */
export function usualLayer(name: string): string | undefined {
  return BY_SPELLING.get(name.toLowerCase());
}

/** Where such a layer usually stands. One that we do not know goes in the middle. */
export function usualRank(name: string): number {
  const rank = LAYERS.findIndex(([layer]) => layer === usualLayer(name));
  return rank < 0 ? LAYERS.length / 2 : rank;
}

/** Folders that hold one subfolder for each part of the business. */
export const HOLDS_FEATURES = /^(domains|modules|features|bounded-contexts|slices)$/i;
