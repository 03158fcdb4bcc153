import { expect, test } from "vitest";
import { costOfCase, isComparison } from "../../../src/check/judge/case.ts";
import { parseRequest } from "../../../src/port/request.ts";

test("only a case with an expected answer is a comparison", () => {
  const kinds = ["compare", "recorded", "law", "draws", "first messages", "second start"];
  expect(kinds.filter((kind) => isComparison({ kind }))).toEqual(["compare", "recorded"]);
});

test("a case costs its request once, twice for a law, and once for each of its seeds", () => {
  // A request costs 300, and one more for each sample.
  const request = parseRequest("mean 1 2");
  const costs = ["compare", "law", "first messages"].map((kind) => costOfCase({ kind, request, seeds: [1n, 2n, 3n] }));
  expect(costs).toEqual([302, 604, 906]);
});
