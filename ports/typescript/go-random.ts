// Go's rand.New(rand.NewSource(seed)).Float64().
import { SEED_TABLE } from "./seed-table.js";

const SLOTS = 607;
const MODULUS = 2 ** 31 - 1;

/** Gives a function that draws from [0, 1). */
export function goRandom(seed: number | bigint): () => number {
  let x = Number(BigInt(seed) % BigInt(MODULUS));
  if (x < 0) x += MODULUS;
  if (x === 0) x = 89482311;
  const step = (): bigint => {
    x = (x * 48271) % MODULUS;
    return BigInt(x);
  };
  for (let i = 0; i < 20; i++) step();
  const slots = new BigUint64Array(SEED_TABLE.map((entry) => (step() << 40n) ^ (step() << 20n) ^ step() ^ entry));
  const at = (slot: number): bigint => slots[slot] as bigint;

  let tap = 0;
  let feed = 334;
  return () => {
    let draw = 1;
    // Go draws again where the division rounds up to 1.
    while (draw === 1) {
      tap = (tap + SLOTS - 1) % SLOTS;
      feed = (feed + SLOTS - 1) % SLOTS;
      slots[feed] = at(feed) + at(tap);
      draw = Number(BigInt.asUintN(63, at(feed))) / 2 ** 63;
    }
    return draw;
  };
}
