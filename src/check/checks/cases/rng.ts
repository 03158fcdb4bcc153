import { goRandom } from "../../../model/go-random.ts";

/** Random values for the cases, from one seed. */
export interface Rng {
  /** From 0 to below 1. */
  readonly fraction: () => number;
  readonly between: (least: number, most: number) => number;
  /** A whole number, with both ends included. */
  readonly integer: (least: number, most: number) => number;
}

export function createRng(fraction: () => number): Rng {
  const between = (least: number, most: number): number => least + (most - least) * fraction();
  return { fraction, between, integer: (least, most) => Math.floor(between(least, most + 1)) };
}

export function seededRng(seed: number): Rng {
  const generator = goRandom(seed);
  // Two words make 53 bits, with no bigint in between.
  return createRng(() => ((generator.next() >>> 6) * 2 ** 27 + (generator.next() >>> 5)) / 2 ** 53);
}
