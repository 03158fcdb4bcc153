import { AHEAD, advance, type Block, reduceSeed, SLOTS, seedSlots } from "./source.ts";

/**
 * Puts the next draws of one run into the block, which it finds as it left it, and returns the slot where they end.
 * They start at `from`: where the last ones ended, or at 0 once the block is used up.
 */
export type Draws = (block: Block, from: number) => number;

/** Seeding is most of the time of a short run, so the first draws seed only the slots that they need. */
const FIRST = 48;

export function goDraws(seed: number | bigint): Draws {
  const reduced = reduceSeed(seed);
  let seeded = 0;
  return (block, from) => {
    const to = seeded === 0 ? FIRST : SLOTS;
    if (seeded < SLOTS) {
      seedSlots(block, reduced, from, Math.min(to, AHEAD));
      seedSlots(block, reduced, from + AHEAD, Math.min(to + AHEAD, SLOTS));
      seeded = to;
    }
    advance(block, from, to);
    return to;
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
