// Small positive seeds, which fit every integer type and meet no special rule of Go's seeding. A request that is not
// about seeds uses these, so that a port's fault with odd seeds does not show in it.

export const ORDINARY_SEEDS = { min: 1, max: 120 };

export function isOrdinarySeed(seed: number | bigint): boolean {
  return seed >= ORDINARY_SEEDS.min && seed <= ORDINARY_SEEDS.max;
}

/** The seed for request `i` of a list. It steps through all ordinary seeds, and `salt` picks where it starts. */
export function ordinarySeed(salt: number, i: number): number {
  return 1 + (((Math.abs(salt) % ORDINARY_SEEDS.max) + 7 * i) % ORDINARY_SEEDS.max);
}
