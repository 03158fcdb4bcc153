import { expect, test } from "vitest";
import { findSharedTraits } from "../../src/check/traits.ts";
import { parseRequest } from "../../src/port/request.ts";

const runs = (count, line) => Array.from({ length: count }, (_, i) => parseRequest(`simulate ${i} ${line(i)}`));

test("failing runs that share only their RTT are described by it", () => {
  const failing = runs(10, (i) => `0.${i + 1} 0 0 2 ${i + 3} 1 1`);
  const passing = runs(100, (i) => `0.${i + 1} 60 0 2 ${i % 5} 1 1`);
  expect(findSharedTraits(failing, passing).words).toBe("an RTT of 0 ms");
});

test("no field is blamed if nearly all runs fail, and only those with an invalid value pass", () => {
  const passing = runs(6, () => "0.5 60 0 2 3 1 1 tries=-1");
  const wordsFor = (count) =>
    findSharedTraits(
      runs(count, (i) => `0.5 60 0 2 3 1 1 tries=${i % 2}`),
      passing,
    ).words;
  expect([wordsFor(6), wordsFor(1800)]).toEqual(["tries 0 or 1", ""]);
});
