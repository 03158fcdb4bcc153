import { describe, expect, test } from "vitest";
import { parseRequest } from "../../../src/port/request.ts";
import { EPSILON, given, upTo } from "./judged.ts";

describe("statistics", () => {
  test.each([
    ["percentile 50 4 1 3 2", [2]],
    ["percentile 50 4 1 3 2", [2, 4, 1, 3, 2]],
    ["percentile 50", [0]],
    ["mean", [-0]],
    ["mean 1 2", [1.5]],
    ["mean 1 2", [1.5, 1, 2]],
    ["summarize 2 1", [1, 2, 2, 1.5, 2, 1]],
    ["summarize", [0, 0, 0, 0]],
    ["summarize -3 -1 -2", [-2, -1, -1, -2]],
  ])("%s is exactly %j", async (line, values) => expect(await given(line, values)).toBeUndefined());

  test.each([
    [
      `percentile 7 ${upTo(100)}`,
      [7],
      "close",
      "rank-rounding",
      "P7 is 7, not 8, by rounding alone. The reference takes ceil",
    ],
    [`summarize ${upTo(14)}`, [8, 14, 14, 7.5], "close", "rank-rounding", "The summary's p50 is 8, not 7, by rounding"],
    ["mean 1 1", [1 + 4 * EPSILON], "close", undefined, "by rounding alone."],
    ["mean 1 1", [1 + 5 * EPSILON], "wrong", undefined, ", not 1."],
    ["mean", [1e-300], "wrong", undefined, "The mean is 1e-300, not 0."],
    ["percentile 50", [1], "wrong", undefined, "P50 is 1, not 0."],
    ["percentile 50 1 2 3 4", [3], "wrong", undefined, "P50 is 3, not 2."],
    ["percentile 50 1", [1 + 2 * EPSILON], "close", "number-text", "by rounding alone"],
    ["percentile 50 1", [1 + 3 * EPSILON], "wrong", undefined, ", not 1."],
    ["percentile 50 2 1", [1, 2, 1 + EPSILON], "close", "number-text", "Sample 1 comes back as"],
    ["summarize 1 2", [1, 2, 1, 1.5], "wrong", undefined, "The summary's max is 1, not 2"],
    ["percentile 50 2 1", [1, 1, 2], "wrong", "changes-input", "reorders its caller's samples"],
    ["percentile 50 3 2 1", [2, 2, 3, 1], "wrong", "changes-input", "reorders"],
    ["percentile 50 2 1", [1 + EPSILON, 1, 2], "wrong", "changes-input", "reorders"],
    ["percentile 50 2 1", [1, 1, 5], "wrong", undefined, "sample 0 comes back as 1, not 2"],
    ["percentile 50 2 1", [1, 2, 5], "wrong", undefined, "sample 1 comes back as 5, not 1"],
    ["mean 2 1", [1.5, 1, 2], "wrong", "changes-input", "`mean` reorders its caller's samples"],
    ["summarize 2 1", [1, 2, 2, 1.5, 1, 2], "wrong", "changes-input", "`summarize` reorders"],
  ])("%s answered with %j is %s", async (line, values, verdict, cause, message) => {
    const failure = await given(line, values);
    expect([failure.verdict, failure.cause, failure.requests]).toEqual([verdict, cause, [parseRequest(line)]]);
    expect(failure.message).toContain(message);
    expect(failure.message.endsWith("no epsilon.")).toBe(cause === "rank-rounding");
    expect(failure.actual[failure.index]).not.toBe(failure.expected[failure.index]);
    expect(failure.actual).toHaveLength(failure.expected.length);
  });

  test("that are wrong get one sentence, with no rule on rounding", async () => {
    expect((await given("mean 1 3", [5])).message).toBe("The mean is 5, not 2.");
  });

  test.each([
    ["percentile 50 3 1", [3], { sort: (samples) => samples }, undefined],
    ["percentile 50 3 1", [1], { percentile: (sorted) => sorted[0] }, undefined],
    ["summarize 1 2", [1, 2, 1, 1.5], { summary: [50, 99, 50] }, undefined],
    ["summarize 1 2", [1, 2, 1, 1.5], { summary: [50, 99, 50], max: () => 9 }, undefined],
    ["mean 1 2", [7], { mean: () => 7 }, undefined],
    ["mean 1 2", [Number.NaN], { mean: () => Number.NaN }, undefined],
    ["mean", [0], { mean: () => 7 }, undefined],
    ["summarize -1", [-1, -1, 0, -1], { max: () => 0 }, undefined],
    ["summarize -1", [-1, -1, -1, -1], { max: () => 0 }, "wrong"],
    ["summarize 1 2", [1, 1, 2, 1.5], { percentile: (sorted) => sorted[0] }, undefined],
    ["summarize 1 2", [1, 1, 1, 1.5], { percentile: (sorted) => sorted[0] }, "close"],
    ["percentile 75 0 8", [1.5 + 2 ** -44], { percentile: (_, of) => of(2) }, "close"],
    ["percentile 75 0 8", [1.5 + 2 ** -43], { percentile: (_, of) => of(2) }, "wrong"],
    ["percentile 75 0 8", [8 + 2 ** -47], { percentile: () => 8 }, "wrong"],
  ])("%s answered with %j under a variant: %#", async (line, values, variant, verdict) => {
    expect((await given(line, values, [variant]))?.verdict).toBe(verdict);
  });
});
