import { describe, expect, test } from "vitest";
import { RANK } from "../../zoo/faulty.ts";
import { byLaw, editsOf, GO, onlyFinding } from "./explained.ts";

describe("a cause is named", () => {
  test.each([
    [
      "rank-not-ceiling",
      [RANK, "((x) => (x % 1 === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)))((p / 100) * sorted.length)"],
    ],
    ["float32", editsOf("computes in float32")],
    ["interpolated", editsOf("interpolates")],
    ["sorted-as-text", editsOf("sorts as text")],
    ["mean-n-minus-one", editsOf("divides by n - 1")],
    ["changes-input", editsOf("sorts its caller's samples for a summary")],
    ["streams-in-blocks", editsOf("fills streams one by one")],
    ["blocks-on-arrival", editsOf("remembers arrivals")],
    ["timeout-floor", editsOf("has TCP's least timeout")],
    ["whole-milliseconds", editsOf("halves the round trip in integers")],
  ])("where it predicts the port's answers: %s", async (cause, edits) => {
    expect((await onlyFinding(edits)).cause).toBe(cause);
  });

  test.each([
    ["seed-ignored", "ignores the seed", byLaw("seed-matters", "simulate 7 0 2 1 2 9 1 1")],
    ["jitter-reuses-draw", "reuses the loss draw", byLaw("randomness", "simulate 7 0.4 60 10 2 3000 16 3000")],
  ])("where a law finds it: %s", async (cause, name, testCase) => {
    expect((await onlyFinding(editsOf(name), GO, [testCase])).cause).toBe(cause);
  });

  test.each([
    [
      "a coarse threshold that happens to lose a tie",
      ["draw() < lossRate", "Math.floor(draw() * 2 ** 20) <= lossRate * 2 ** 20 && lossRate > 0"],
      "simulate 42 0.3730283610466326 2 0 2 1 1 1",
    ],
    [
      "an error that only the wider bound of a variant would cover",
      ["rttMs / 2", "Number(rttMs.toPrecision(15)) / 2"],
      "simulate 1 0 1.0000000000000044 0 2 1 0 1",
    ],
    [
      "a rank that agrees with a known one up to 100 samples",
      ["percentile(samples, 99)", "samples.toSorted((a, b) => a - b).at(Math.trunc(samples.length * 0.99) - 1) ?? 0"],
      "summarize 2 1",
    ],
  ])("never for %s", async (_, edits, line) => {
    expect((await onlyFinding(edits, GO, [line])).cause).toBeNull();
  });
});
