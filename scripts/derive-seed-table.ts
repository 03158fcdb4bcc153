// Go's seeding table is the state of its generator 7.8e12 steps after a plain seeding with 1.
// Stepping there would take hours. The recurrence is linear, so a power of z gets there at once.
const SLOTS = 607;
const FEED = 334;
const STEPS = 7_800_000_000_000;

const slotOf = (step: number): number => (((FEED - 1 - step) % SLOTS) + SLOTS) % SLOTS;

/** The product of two polynomials over the integers mod 2^64, reduced by z^607 = z^334 + 1. */
function multiply(a: BigInt64Array, b: BigInt64Array): BigInt64Array {
  const product = new BigInt64Array(2 * SLOTS);
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < b.length; j++) product[i + j] += a[i] * b[j];
  }
  for (let degree = product.length - 1; degree >= SLOTS; degree--) {
    product[degree - SLOTS + FEED] += product[degree];
    product[degree - SLOTS] += product[degree];
  }
  return product.slice(0, SLOTS);
}

function plainSeeding(): bigint[] {
  let x = 1n;
  const next = (): bigint => {
    x = (48271n * x) % (2n ** 31n - 1n);
    return x;
  };
  for (let i = 0; i < 20; i++) next();
  return Array.from({ length: SLOTS }, () => (next() << 20n) ^ (next() << 10n) ^ next());
}

export function deriveSeedTable(): bigint[] {
  const z = BigInt64Array.of(0n, 1n);
  let power: BigInt64Array = BigInt64Array.of(1n);
  for (const bit of STEPS.toString(2)) {
    power = multiply(power, power);
    if (bit === "1") power = multiply(power, z);
  }
  const start = plainSeeding();
  const table = new BigInt64Array(SLOTS);
  for (let k = 0; k < SLOTS; k++) {
    table[slotOf(STEPS + k)] = power.reduce((sum, coefficient, j) => sum + coefficient * start[slotOf(j)], 0n);
    power = multiply(power, z);
  }
  return [...table];
}
