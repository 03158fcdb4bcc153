import { goRandom } from "../../../model/go-random.ts";

/** Random values for the cases, from one seed. */
export interface Dice {
  /** From 0 to below 1. */
  readonly roll: () => number;
  readonly between: (least: number, most: number) => number;
  /** A whole number, with both ends included. */
  readonly whole: (least: number, most: number) => number;
}

export function diceOf(roll: () => number): Dice {
  const between = (least: number, most: number): number => least + (most - least) * roll();
  return { roll, between, whole: (least, most) => Math.floor(between(least, most + 1)) };
}

export function seededDice(seed: number): Dice {
  const generator = goRandom(seed);
  // Two words make 53 bits, with no bigint in between.
  return diceOf(() => ((generator.next() >>> 6) * 2 ** 27 + (generator.next() >>> 5)) / 2 ** 53);
}
