// "Ordinary" seeds are small positive ones, which fit every integer type and trigger no special case in Go's seeding.
// Test cases that are not about seeds use them, so that a port's bug with unusual seeds does not fail those cases too.

export const ORDINARY_SEEDS = { min: 1, max: 120 };

export function isOrdinarySeed(seed: number | bigint): boolean {
  return seed >= ORDINARY_SEEDS.min && seed <= ORDINARY_SEEDS.max;
}

/** Returns the seed for request `i` of a list. It cycles through all ordinary seeds, from a start that `salt` picks. */
export function ordinarySeed(salt: number, i: number): number {
  return 1 + (((Math.abs(salt) % ORDINARY_SEEDS.max) + 7 * i) % ORDINARY_SEEDS.max);
}
