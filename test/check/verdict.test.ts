import { expect, test } from "vitest";
import { meets, VERDICTS, worst } from "../../src/check/verdict.ts";

test("the verdict is the lowest of all, and meets what is no higher", () => {
  expect(VERDICTS).toEqual(["exact", "close", "equivalent", "unchecked", "wrong"]);
  expect([worst([]), worst(["close", "exact"]), worst(["equivalent", "wrong", "unchecked"])]).toEqual([
    "exact",
    "close",
    "wrong",
  ]);
  expect(VERDICTS.map((verdict) => meets(verdict, "close"))).toEqual([true, true, false, false, false]);
});
