import { expect, test } from "vitest";
import { isAtLeast, VERDICTS, worstVerdict } from "../../src/check/verdict.ts";

test("the verdict is the lowest of all, and meets what is no higher", () => {
  expect(VERDICTS).toEqual(["exact", "close", "equivalent", "unchecked", "wrong"]);
  expect([
    worstVerdict([]),
    worstVerdict(["close", "exact"]),
    worstVerdict(["equivalent", "wrong", "unchecked"]),
  ]).toEqual(["exact", "close", "wrong"]);
  expect(VERDICTS.map((verdict) => isAtLeast(verdict, "close"))).toEqual([true, true, false, false, false]);
});
