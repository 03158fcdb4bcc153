import { goRandom } from "../../../model/go-random.ts";

/** A seeded random number generator for building test cases. */
export interface Rng {
  /** Returns a number in [0, 1). */
  readonly fraction: () => number;
  readonly between: (min: number, max: number) => number;
  /** Returns an integer from `min` to `max`, inclusive. */
  readonly integer: (min: number, max: number) => number;
}

export function createRng(fraction: () => number): Rng {
  const between = (min: number, max: number): number => min + (max - min) * fraction();
  return { fraction, between, integer: (min, max) => Math.floor(between(min, max + 1)) };
}

export function seededRng(seed: number): Rng {
  const generator = goRandom(seed);
  // Combine two outputs into a 53-bit fraction. This avoids the cost of a bigint.
  return createRng(() => ((generator.next() >>> 6) * 2 ** 27 + (generator.next() >>> 5)) / 2 ** 53);
}
