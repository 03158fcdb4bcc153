// Go's other draws. fixtures/rand/draws.test.ts holds each to Go's own values.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ZIGGURAT_SEEDS } from "../fixtures/requests.ts";
import { goRandom, goRandomFromState } from "../src/index.ts";
import { anySeed } from "../src/laws/arbitraries.ts";
import { isPlausibleCount } from "../src/laws/significance.ts";
import { holds } from "./settings.ts";

const take = (length, next) => Array.from({ length }, next);
const stepsOf = (generator) => generator.getState()[0];

/** A generator whose next outputs are these, as Int63 gives them. */
function giving(...outputs) {
  const words = new Int32Array(BigInt64Array.from(take(607, (_, i) => outputs[i] ?? 1n << 62n)).buffer);
  return goRandomFromState([0, ...words]);
}

/** The output whose `next` is this word. */
const wordOf = (word) => BigInt(word >>> 0) << 31n;

function shuffled(generator, n) {
  const list = take(n, (_, i) => i);
  generator.shuffle(n, (i, j) => ([list[i], list[j]] = [list[j], list[i]]));
  return list;
}

const METHODS = {
  intn: (generator) => generator.intn(2 ** 30 + 1),
  int63n: (generator) => generator.int63n(2n ** 62n + 1n),
  perm: (generator) => generator.perm(9),
  shuffle: (generator) => shuffled(generator, 9),
  normFloat64: (generator) => generator.normFloat64(),
  expFloat64: (generator) => generator.expFloat64(),
};

test("whole numbers lie from 0 to below n", () => {
  const sizes = fc.oneof(fc.integer({ min: 1 }), fc.integer({ min: 1, max: Number.MAX_SAFE_INTEGER }));
  return holds(
    fc.tuple(anySeed, sizes, fc.bigInt({ min: 1n, max: 2n ** 63n - 1n })),
    ([seed, n, wide]) => {
      const generator = goRandom(seed);
      const [small, large] = [generator.intn(n), generator.int63n(wide)];
      expect([Number.isInteger(small), small >= 0, small < n, large >= 0n, large < wide]).not.toContain(false);
    },
    0.3,
  );
});

test("a permutation and a shuffle have each number once", () =>
  holds(
    fc.tuple(anySeed, fc.nat(200)),
    ([seed, n]) => {
      for (const list of [goRandom(seed).perm(n), shuffled(goRandom(seed), n)]) {
        expect(list.toSorted((a, b) => a - b)).toEqual(take(n, (_, i) => i));
      }
    },
    0.2,
  ));

test("a clone goes on alike, through any mix of methods", () =>
  holds(
    fc.tuple(anySeed, fc.array(fc.constantFrom(...Object.values(METHODS)), { maxLength: 200, size: "max" })),
    ([seed, methods]) => {
      const generator = goRandom(seed);
      const drawAll = (from) => methods.map((method) => method(from));
      drawAll(generator);
      const clone = generator.clone();
      expect(drawAll(clone)).toEqual(drawAll(generator));
    },
    0.05,
  ));

test.each([
  ["normFloat64", -1, 0.841344746],
  ["normFloat64", 3.5, 0.000232629],
  ["expFloat64", 0, 1],
  ["expFloat64", 2, Math.exp(-2)],
  ["expFloat64", 8, Math.exp(-8)],
])("%s lies above %d with a chance of %d", (method, x, chance) => {
  const generator = goRandom(7);
  expect(isPlausibleCount(take(200_000, () => generator[method]()).filter((y) => y > x).length, 200_000, chance)).toBe(
    true,
  );
});

test("the recorded seeds take the ways through the ziggurat that their names say", () => {
  const ways = Object.entries(ZIGGURAT_SEEDS).flatMap(([method, seeds]) =>
    Object.values(seeds).map((seed) => {
      const generator = goRandom(seed);
      const x = generator[method]();
      const isInTail = Math.abs(x) > (method === "normFloat64" ? 3.4426 : 7.6971);
      return `${stepsOf(generator)}${isInTail ? " +-"[x > 0 ? 1 : 2] : ""}`;
    }),
  );
  expect(ways).toEqual(["2", "3", "3+", "3-", "5+", "2", "3", "2+"]);
});

describe("the first value past the last whole multiple of n is drawn again", () => {
  test("by intn", () => {
    // 2^31 is 2 more than a multiple of 3.
    const [last, past] = [2n ** 31n - 3n, 2n ** 31n - 2n].map((value) => value << 32n);
    expect([giving(last).intn(3), giving(past, 1n << 32n).intn(3)]).toEqual([2, 1]);
  });

  test("by int63n", () => {
    expect([giving(2n ** 63n - 3n).int63n(3n), giving(2n ** 63n - 2n, 1n).int63n(3n)]).toEqual([2n, 1n]);
  });

  test("by shuffle, where that is a low word of 0 for n = 3", () => {
    // 3 × 0xaaaaaaab is 2 × 2^32 + 1.
    const firstSwap = (generator) => shuffled(generator, 3)[2];
    expect([firstSwap(giving(wordOf(0xaaaaaaab))), firstSwap(giving(0n, wordOf(2 ** 31)))]).toEqual([2, 1]);
  });
});

test("a shuffle of n makes n - 1 swaps", () => {
  const firsts = [];
  goRandom(1).shuffle(3, (i) => firsts.push(i));
  expect(firsts).toEqual([2, 1]);
});

describe("at the edges of the ziggurat,", () => {
  test("draws of 0 in a tail give infinity", () => {
    expect(giving(wordOf(0xffffff00), 0n).expFloat64()).toBe(Infinity);
    expect(giving(wordOf(0x7fffff80), 0n, 0n).normFloat64()).toBe(Infinity);
  });

  test.each([
    // In Go's table, this word is the limit of its own layer, 117.
    ["a word at its layer's limit needs a height", [wordOf(0x7e0e3ff5), 0n], 2],
    // The top layer has a height of 1, as has the density next to 0.
    ["a height that is equal to the density is drawn again", [wordOf(1), 2n ** 63n - 2n ** 20n, wordOf(2)], 3],
  ])("%s", (_, outputs, steps) => {
    const generator = giving(...outputs);
    generator.normFloat64();
    expect(stepsOf(generator)).toBe(steps);
  });
});

test.each([
  ["intn", [0, -1, 1.5, Number.NaN, 2 ** 53, 3n], "n must be a whole number from 1, not "],
  ["int63n", [0n, -1n, 2n ** 63n, 3], "n must be a bigint from 1 to 2^63 - 1, not "],
  ["perm", [-1, 0.5], "n must be a whole number from 0, not "],
  ["shuffle", [-1, 0.5], "n must be a whole number from 0, not "],
])("%s refuses what Go panics on, and what its type cannot hold", (method, values, message) => {
  for (const n of values) expect(() => goRandom(1)[method](n, () => {})).toThrow(new RangeError(message + n));
});
