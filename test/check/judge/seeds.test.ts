import { expect, test } from "vitest";
import { isOrdinarySeed, ordinarySeed } from "../../../src/check/judge/seeds.ts";

test("the seeds from 1 to 120 are ordinary", () => {
  expect([-1n, 0, 1, 60n, 120, 121].map(isOrdinarySeed)).toEqual([false, false, true, true, true, false]);
});

test.each([0, -5, Number.MAX_SAFE_INTEGER])("from the salt %d, 120 steps reach each of them once", (salt) => {
  const seeds = Array.from({ length: 120 }, (_, i) => ordinarySeed(salt, i));
  expect(seeds.toSorted((a, b) => a - b)).toEqual(Array.from({ length: 120 }, (_, i) => i + 1));
});
