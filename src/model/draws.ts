import { advance, type Block, SLOTS, seedBlock } from "./source.ts";

/** Puts the next draws of one run into the block, which it finds as it left it, and returns how many there are. */
export type Draws = (block: Block) => number;

export function goDraws(seed: number | bigint): Draws {
  let seeded = false;
  return (block) => {
    if (!seeded) seedBlock(block, seed);
    seeded = true;
    advance(block);
    return SLOTS;
  };
}

/** Thrown where a run needs more draws than were listed. */
export class OutOfDraws extends Error {}

/** Draws in [0, 1) from a list, cut to 63 bits. That is exact from 2^-11 up. */
export function listedDraws(list: ArrayLike<number>): Draws {
  let used = 0;
  return ({ words }) => {
    const count = Math.min(SLOTS, list.length - used);
    if (count === 0) throw new OutOfDraws();
    for (let i = 0; i < count; i++) {
      const scaled = list[used++] * 2 ** 31;
      words[2 * i] = (scaled - Math.floor(scaled)) * 2 ** 32;
      words[2 * i + 1] = scaled;
    }
    return count;
  };
}
