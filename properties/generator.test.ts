import fc from "fast-check";
import { uniformBigInt } from "pure-rand/distribution/uniformBigInt";
import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { describe, expect, test } from "vitest";
import { goRandom as plainGoRandom } from "../ports/node/go-random.mjs";
import { deriveSeedTable } from "../scripts/derive-seed-table.ts";
import { goRandom, goRandomFromState } from "../src/index.ts";
import { anySeed } from "../src/laws/arbitraries.ts";
import { isPlausibleCount } from "../src/laws/significance.ts";
import { SEED_TABLE } from "../src/model/seed-table.ts";
import { holds } from "./settings.ts";

const take = (length, next) => Array.from({ length }, next);

test("the seeding table is the one that the script derives", () => {
  expect(SEED_TABLE).toEqual(deriveSeedTable());
  expect([SEED_TABLE[0], SEED_TABLE[606]]).toEqual([-4181792142133755926n, 4152330101494654406n]);
});

describe("goRandom", () => {
  test("gives Go's Int63", () => {
    const generator = goRandom(0);
    expect(take(2, () => generator.int63())).toEqual([8717895732742165505n, 2259404117704393152n]);
  });

  test("draws as the plain generator of ports/node does, for any seed", () =>
    holds(
      anySeed,
      (seed) => {
        const generator = goRandom(seed);
        expect(take(700, () => generator.float64()).join()).toBe(take(700, plainGoRandom(BigInt(seed))).join());
      },
      0.2,
    ));

  test("gives from `next` the top 32 of Int63's bits, signed", () =>
    holds(
      anySeed,
      (seed) => {
        const [one, other] = [goRandom(seed), goRandom(seed)];
        expect(take(5, () => one.next())).toEqual(take(5, () => Number(BigInt.asIntN(32, other.int63() >> 31n))));
      },
      0.2,
    ));

  test("goes on from a clone or a state as it would have, without sharing either", () =>
    holds(
      fc.tuple(anySeed, fc.nat(1300)),
      ([seed, steps]) => {
        const generator = goRandom(seed);
        take(steps, () => generator.next());
        const copies = [generator.clone(), goRandomFromState(generator.getState())];
        const ahead = take(700, () => generator.next()).join();
        for (const copy of copies) expect(take(700, () => copy.next()).join()).toBe(ahead);
      },
      0.1,
    ));

  test("resumes from the state of a generator that has not drawn yet", () => {
    expect(goRandomFromState(goRandom(42).getState()).float64()).toBe(0.3730283610466326);
  });

  test("feeds pure-rand's distributions evenly", () => {
    const generator = goRandom(7);
    const hits = (chance, draw) => isPlausibleCount(take(30_000, draw).filter(Boolean).length, 30_000, chance);
    expect(hits(1 / 6, () => uniformInt(generator, 1, 6) === 6)).toBe(true);
    expect(hits(0.25, () => uniformFloat64(generator) < 0.25)).toBe(true);
    expect(hits(0.5, () => uniformBigInt(generator, 0n, 2n ** 80n - 1n) >= 2n ** 79n)).toBe(true);
  });

  test("draws again where 63 bits round to 1", () => {
    const state = [0, -1, 0x7fffffff, 0, 0x20000000, ...take(1210, () => 0)];
    expect(goRandomFromState(state).float64()).toBe(0.25);
  });

  test("refuses a state that is not one of its own", () => {
    const [, ...words] = goRandom(1).getState();
    for (const state of [[0], [-1, ...words], [608, ...words], [0.5, ...words]]) {
      expect(() => goRandomFromState(state)).toThrow(/^state must come from getState/);
    }
  });
});
