// Go's rand.NewSource, a lagged Fibonacci generator: x[n] = x[n-607] + x[n-273] mod 2^64.
// Go keeps the last 607 outputs in a ring buffer. Here they are in an array, oldest first, and are replaced in batches.
import { SEED_TABLE } from "./seed-table.ts";

export const SLOTS = 607;
const SHORT_LAG = 273;
/** The distance from the slot that holds x[n-607] to the slot that holds x[n-273]. */
export const AHEAD = SLOTS - SHORT_LAG;
const MODULUS = 2 ** 31 - 1;
const MULTIPLIER = 48271;
const WARM_UP_STEPS = 20;
const SEED_FOR_ZERO = 89482311;

/** Two views of the same 607 outputs. `words` has each as two int32s, low first, which needs a little-endian host. */
export interface Block {
  readonly slots: BigInt64Array;
  readonly words: Int32Array;
}

export function emptyBlock(): Block {
  const slots = new BigInt64Array(SLOTS);
  return { slots, words: new Int32Array(slots.buffer) };
}

/**
 * Go seeds each slot from a table entry and three steps of x = 48271 * x mod (2^31 - 1). This precomputes the powers of
 * 48271, so that any slot can be seeded directly from the seed. Both results are in the order of a `Block`'s slots.
 */
function buildSeedingConstants(): { table: Int32Array; powers: Int32Array } {
  const table = emptyBlock();
  const powers = new Int32Array(3 * SLOTS);
  let power = 1;
  const step = (): number => {
    power = (power * MULTIPLIER) % MODULUS;
    return power;
  };
  for (let i = 0; i < WARM_UP_STEPS; i++) step();
  SEED_TABLE.forEach((entry, ringSlot) => {
    const slot = (2 * SLOTS - SHORT_LAG - 1 - ringSlot) % SLOTS;
    table.slots[slot] = entry;
    powers.set([step(), step(), step()], 3 * slot);
  });
  return { table: table.words, powers };
}

const { table, powers } = buildSeedingConstants();

/**
 * Returns power * x mod (2^31 - 1), with no bigint. The quotient is estimated in floating point. That leaves a
 * remainder within ±2^31, which 32-bit arithmetic computes exactly.
 */
function multiplyMod(power: number, x: number, xOverModulus: number): number {
  const quotient = (power * xOverModulus + 0.5) | 0;
  const remainder = (Math.imul(power, x) - Math.imul(quotient, MODULUS)) | 0;
  return (remainder + ((remainder >> 31) & MODULUS)) | 0;
}

/** Maps an int64 seed to the range 1 to 2^31 - 2, as Go does before seeding. */
export function reduceSeed(seed: number | bigint): number {
  const remainder = Number(BigInt(seed) % BigInt(MODULUS));
  return (remainder < 0 ? remainder + MODULUS : remainder) || SEED_FOR_ZERO;
}

/** Returns a slot index unchanged. The mask shows V8's JIT that it is small, so the loops need no overflow checks. */
const maskIndex = (index: number): number => index & 1023;

/** Seeds slots `from` to `to - 1`. `reducedSeed` comes from `reduceSeed`. */
export function seedSlots({ words }: Block, reducedSeed: number, from: number, to: number): void {
  const x = reducedSeed | 0;
  const ratio = x / MODULUS;
  for (let i = maskIndex(from), end = maskIndex(to); i < end; i++) {
    const a = multiplyMod(powers[3 * i], x, ratio);
    const b = multiplyMod(powers[3 * i + 1], x, ratio);
    const c = multiplyMod(powers[3 * i + 2], x, ratio);
    // Go's a << 40 ^ b << 20 ^ c ^ table entry, computed as a low and a high 32-bit word.
    words[2 * i] = (b << 20) ^ c ^ table[2 * i];
    words[2 * i + 1] = (a << 8) ^ (b >> 12) ^ table[2 * i + 1];
  }
}

/** Replaces slots `from` to `to - 1` with the next outputs. The slots before `from` must be replaced already. */
export function advance({ slots }: Block, from: number, to: number): void {
  // 334 is AHEAD, written as a literal because V8 does not constant-fold an exported constant.
  let i = maskIndex(from);
  for (const end = maskIndex(Math.min(to, SHORT_LAG)); i < end; i++) slots[i] += slots[i + 334];
  for (const end = maskIndex(to); i < end; i++) slots[i] += slots[i - SHORT_LAG];
}
