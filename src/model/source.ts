// Go's rand.NewSource: x[n] = x[n-607] + x[n-273] mod 2^64.
// Go keeps the last 607 outputs in a ring. Here they stand oldest first and advance all at once.
import { SEED_TABLE } from "./seed-table.ts";

export const SLOTS = 607;
const SHORT_LAG = 273;
/** How far ahead of a slot its other term stands. */
export const AHEAD = SLOTS - SHORT_LAG;
const MODULUS = 2 ** 31 - 1;
const MULTIPLIER = 48271;
const DISCARDED = 20;
const SEED_FOR_ZERO = 89482311;

/** 607 outputs, as 64-bit values and as pairs of words. The low word is first: the host must be little-endian. */
export interface Block {
  readonly slots: BigInt64Array;
  readonly words: Int32Array;
}

export function emptyBlock(): Block {
  const slots = new BigInt64Array(SLOTS);
  return { slots, words: new Int32Array(slots.buffer) };
}

/** Go seeds each slot from a table entry and three values of x <- 48271 x. With the powers, none waits for another. */
function seedingConstants(): { table: Int32Array; powers: Int32Array } {
  const table = emptyBlock();
  const powers = new Int32Array(3 * SLOTS);
  let power = 1;
  const step = (): number => {
    power = (power * MULTIPLIER) % MODULUS;
    return power;
  };
  for (let i = 0; i < DISCARDED; i++) step();
  SEED_TABLE.forEach((entry, ringSlot) => {
    const slot = (2 * SLOTS - SHORT_LAG - 1 - ringSlot) % SLOTS;
    table.slots[slot] = entry;
    powers.set([step(), step(), step()], 3 * slot);
  });
  return { table: table.words, powers };
}

const { table, powers } = seedingConstants();

/** power * x mod (2^31 - 1). The rounded quotient leaves a rest within ±2^31, which 32-bit arithmetic gets exactly. */
function multiply(power: number, x: number, xOverModulus: number): number {
  const quotient = (power * xOverModulus + 0.5) | 0;
  const rest = (Math.imul(power, x) - Math.imul(quotient, MODULUS)) | 0;
  return (rest + ((rest >> 31) & MODULUS)) | 0;
}

/** Go's seed as its seeding reads it: from 1 to 2^31 - 2. */
export function reduceSeed(seed: number | bigint): number {
  const rest = Number(BigInt(seed) % BigInt(MODULUS));
  return (rest < 0 ? rest + MODULUS : rest) || SEED_FOR_ZERO;
}

/** Changes no slot's index, but lets V8 drop its overflow checks from the loops below. */
const small = (index: number): number => index & 1023;

/** Seeds the slots from `from` up to `to`. */
export function seedSlots({ words }: Block, reduced: number, from: number, to: number): void {
  const x = reduced | 0;
  const ratio = x / MODULUS;
  for (let i = small(from), end = small(to); i < end; i++) {
    const a = multiply(powers[3 * i], x, ratio);
    const b = multiply(powers[3 * i + 1], x, ratio);
    const c = multiply(powers[3 * i + 2], x, ratio);
    // a << 40 ^ b << 20 ^ c, a word at a time.
    words[2 * i] = (b << 20) ^ c ^ table[2 * i];
    words[2 * i + 1] = (a << 8) ^ (b >> 12) ^ table[2 * i + 1];
  }
}

/** Replaces the slots from `from` up to `to` with the next outputs. Those before `from` must be replaced already. */
export function advance({ slots }: Block, from: number, to: number): void {
  // 334 is AHEAD, written out since V8 does not fold an exported constant.
  let i = small(from);
  for (const end = small(Math.min(to, SHORT_LAG)); i < end; i++) slots[i] += slots[i + 334];
  for (const end = small(to); i < end; i++) slots[i] += slots[i - SHORT_LAG];
}
