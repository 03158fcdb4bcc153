import { AHEAD, advance, type Block, reduceSeed, SLOTS, seedSlots } from "./source.ts";

/**
 * A source of draws for one run. A block is an array of SLOTS 64-bit generator outputs. Each call writes the next batch
 * into `block`, starting at slot `from`, and returns the slot after the last one written. The caller must leave `block`
 * unchanged between calls, and pass the previous result as `from`, or 0 at the start and whenever the block was full.
 */
export type Draws = (block: Block, from: number) => number;

/** How many draws the first batch has. Seeding dominates a short run, so this batch seeds only the slots it needs. */
const FIRST_BATCH_SIZE = 48;

/** Returns the draws of Go's generator for this seed. */
export function goDraws(seed: number | bigint): Draws {
  const reducedSeed = reduceSeed(seed);
  let seededUpTo = 0;
  return (block, from) => {
    const to = seededUpTo === 0 ? FIRST_BATCH_SIZE : SLOTS;
    if (seededUpTo < SLOTS) {
      seedSlots(block, reducedSeed, from, Math.min(to, AHEAD));
      seedSlots(block, reducedSeed, from + AHEAD, Math.min(to + AHEAD, SLOTS));
      seededUpTo = to;
    }
    advance(block, from, to);
    return to;
  };
}

/** Thrown if a run needs more draws than were listed. */
export class OutOfDraws extends Error {}

/**
 * Returns the numbers of `list`, each in [0, 1), as draws. Each is stored as a 63-bit fraction, which loses nothing for
 * values of 2^-11 or more. It ignores `from` and writes from slot 0, since only its last batch can be a partial block.
 */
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
