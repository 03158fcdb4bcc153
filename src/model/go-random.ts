import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { advance, type Block, emptyBlock, reduceSeed, SLOTS, seedSlots } from "./source.ts";
import { validateSeed } from "./validate.ts";

/** Go's `rand.New(rand.NewSource(seed))`. Each method takes one step of the same stream. */
export interface GoRandom extends RandomGenerator {
  /** Go's `int32(r.Uint32())`: bits 31 to 62 of the output, signed as pure-rand wants them. */
  next(): number;
  /** Go's `r.Int63()`. */
  int63(): bigint;
  /** Go's `r.Float64()`: the draws that `simulate` uses. */
  float64(): number;
  clone(): GoRandom;
}

class Generator implements GoRandom {
  readonly #block: Block;
  #used: number;

  constructor(block: Block, used: number) {
    this.#block = block;
    this.#used = used;
  }

  #step(): number {
    if (this.#used === SLOTS) {
      advance(this.#block, 0, SLOTS);
      this.#used = 0;
    }
    return this.#used++;
  }

  next(): number {
    const at = 2 * this.#step();
    return (this.#block.words[at + 1] << 1) | (this.#block.words[at] >>> 31);
  }

  int63(): bigint {
    return BigInt.asUintN(63, this.#block.slots[this.#step()]);
  }

  float64(): number {
    const at = 2 * this.#step();
    const { words } = this.#block;
    // Int63 / 2^63, with no bigint in between. Both terms are exact, so the sum rounds once, as Go's conversion does.
    const draw = (words[at + 1] & 0x7fffffff) * 2 ** -31 + (words[at] >>> 0) * 2 ** -63;
    return draw === 1 ? this.float64() : draw;
  }

  clone(): GoRandom {
    return goRandomFromState(this.getState());
  }

  getState(): number[] {
    return [this.#used].concat(Array.from(this.#block.words));
  }
}

export function goRandom(seed: number | bigint): GoRandom {
  validateSeed(seed);
  const block = emptyBlock();
  seedSlots(block, reduceSeed(seed), 0, SLOTS);
  return new Generator(block, SLOTS);
}

/** Resumes a generator from its `getState()`. */
export function goRandomFromState(state: readonly number[]): GoRandom {
  const valid = state.length === 1 + 2 * SLOTS && state.every(Number.isInteger) && state[0] >= 0 && state[0] <= SLOTS;
  if (!valid) throw new RangeError("state must come from getState() of a goRandom generator");
  const block = emptyBlock();
  block.words.set(state.slice(1));
  return new Generator(block, state[0]);
}

/** The first draws that `simulate` uses for a seed. */
export function firstDraws(seed: number | bigint, count: number): Float64Array {
  const generator = goRandom(seed);
  return new Float64Array(count).map(() => generator.float64());
}
