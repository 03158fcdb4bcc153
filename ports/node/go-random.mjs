// Go's rand.New(rand.NewSource(seed)).Float64().
import { SEED_TABLE } from "./seed-table.mjs";

const SLOTS = 607;
const MODULUS = 2 ** 31 - 1;

/** Takes the seed as a bigint, and gives a function that draws from [0, 1). */
export function goRandom(seed) {
  let x = Number(seed % BigInt(MODULUS));
  if (x < 0) x += MODULUS;
  if (x === 0) x = 89482311;
  const step = () => {
    x = (x * 48271) % MODULUS;
    return BigInt(x);
  };
  for (let i = 0; i < 20; i++) step();
  const slots = new BigUint64Array(SLOTS);
  for (let i = 0; i < SLOTS; i++) slots[i] = (step() << 40n) ^ (step() << 20n) ^ step() ^ SEED_TABLE[i];

  let tap = 0;
  let feed = 334;
  return function draw() {
    tap = (tap + SLOTS - 1) % SLOTS;
    feed = (feed + SLOTS - 1) % SLOTS;
    slots[feed] += slots[tap];
    const value = Number(BigInt.asUintN(63, slots[feed])) / 2 ** 63;
    return value < 1 ? value : draw();
  };
}
