import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { UsageError } from "../usage-error.ts";
import { advance, type Block, emptyBlock, reduceSeed, SLOTS, seedSlots } from "./source.ts";
import { refuse, validateSeed } from "./validate.ts";
import { exponential, normal } from "./ziggurat.ts";

/** Go's `rand.New(rand.NewSource(seed))`. All methods consume the same sequence of 64-bit outputs. */
export interface GoRandom extends RandomGenerator {
  /** Go's `int32(r.Uint32())`: bits 31 to 62 of the output, signed because pure-rand requires that. */
  next(): number;
  /** Go's `r.Int63()`. */
  int63(): bigint;
  /** Go's `r.Float64()`: the draws that `simulate` uses. */
  float64(): number;
  /** Go's `r.Intn(n)`, on a 64-bit machine: a whole number from 0 to below n. */
  intn(n: number): number;
  /** Go's `r.Int63n(n)`. */
  int63n(n: bigint): bigint;
  /** Go's `r.Perm(n)`: the numbers from 0 to below n, in a random order. */
  perm(n: number): number[];
  /** Go's `r.Shuffle(n, swap)`. */
  shuffle(n: number, swap: (i: number, j: number) => void): void;
  /** Go's `r.NormFloat64()`: a normal draw with mean 0 and standard deviation 1. */
  normFloat64(): number;
  /** Go's `r.ExpFloat64()`: an exponential draw with mean 1. */
  expFloat64(): number;
  clone(): GoRandom;
}

function validateCount(n: number, min: number): void {
  if (!Number.isSafeInteger(n) || n < min) refuse("n", `a whole number from ${min}`, n);
}

class Generator implements GoRandom {
  readonly #block: Block;
  #used: number;

  constructor(block: Block, used: number) {
    this.#block = block;
    this.#used = used;
  }

  /** Returns the index of the next unused output, and refills the block first if all are used. */
  #nextSlot(): number {
    if (this.#used === SLOTS) {
      advance(this.#block, 0, SLOTS);
      this.#used = 0;
    }
    return this.#used++;
  }

  next(): number {
    const at = 2 * this.#nextSlot();
    return (this.#block.words[at + 1] << 1) | (this.#block.words[at] >>> 31);
  }

  int63(): bigint {
    return BigInt.asUintN(63, this.#block.slots[this.#nextSlot()]);
  }

  float64(): number {
    const at = 2 * this.#nextSlot();
    const { words } = this.#block;
    // Int63 / 2^63, with no bigint in between. Both terms are exact, so the sum rounds once, as Go's conversion does.
    const draw = (words[at + 1] & 0x7fffffff) * 2 ** -31 + (words[at] >>> 0) * 2 ** -63;
    return draw === 1 ? this.float64() : draw;
  }

  intn(n: number): number {
    validateCount(n, 1);
    if (n >= 2 ** 31) return Number(this.int63n(BigInt(n)));
    // Rejection sampling: a value past the last whole multiple of n would cause modulo bias, so draw again.
    for (;;) {
      const value = this.next() >>> 1;
      if (value < 2 ** 31 - (2 ** 31 % n)) return value % n;
    }
  }

  int63n(n: bigint): bigint {
    if (typeof n !== "bigint" || n < 1n || n >= 2n ** 63n) refuse("n", "a bigint from 1 to 2^63 - 1", n);
    for (;;) {
      const value = this.int63();
      if (value < 2n ** 63n - (2n ** 63n % n)) return value % n;
    }
  }

  perm(n: number): number[] {
    validateCount(n, 0);
    const order: number[] = [];
    for (let i = 0; i < n; i++) {
      const other = this.intn(i + 1);
      order.push(order[other]);
      order[other] = i;
    }
    return order;
  }

  shuffle(n: number, swap: (i: number, j: number) => void): void {
    validateCount(n, 0);
    for (let size = n; size > 1; size--) swap(size - 1, size >= 2 ** 31 ? this.intn(size) : this.#drawBelow(size));
  }

  /** Draws an integer below n by Lemire's method, as Go's `Shuffle` does: the high word of a random uint32 times n. */
  #drawBelow(n: number): number {
    for (;;) {
      const word = this.next() >>> 0;
      const low = Math.imul(word, n) >>> 0;
      // `word * n` may be rounded, but by far less than 2^32, so Math.round still recovers the exact high 32 bits.
      if (low >= 2 ** 32 % n) return Math.round((word * n - low) / 2 ** 32);
    }
  }

  normFloat64(): number {
    return normal(this);
  }

  expFloat64(): number {
    return exponential(this);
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
  if (!valid) throw new UsageError("state must come from getState() of a goRandom generator");
  const block = emptyBlock();
  block.words.set(state.slice(1));
  return new Generator(block, state[0]);
}

/** The first draws that `simulate` uses for a seed. */
export function firstDraws(seed: number | bigint, count: number): Float64Array {
  const generator = goRandom(seed);
  return new Float64Array(count).map(() => generator.float64());
}
