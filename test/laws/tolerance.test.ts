import { describe, expect, test } from "vitest";
import { dkwBound, isPlausibleCount, percent } from "../../src/laws/significance.ts";
import * as tolerance from "../../src/laws/tolerance.ts";
import { meanBound } from "../../src/mean-bound.ts";
import { EPSILON } from "../check/judge/judged.ts";

describe("tolerances", () => {
  const config = { intervalMs: 4, lossRate: 0 };

  test("an ulp is the gap to the next double", () => {
    expect([1, -1.5, 2, 0].map(tolerance.ulp)).toEqual([EPSILON, EPSILON, 2 * EPSILON, Number.MIN_VALUE]);
  });

  test("a delay may round by (K + 6 + min(i, largest delay / interval)) ulps of a clock that starts an interval late", () => {
    const bound = tolerance.roundingBound(config, [8, 4, 1, 4], 3);
    expect([0, 1, 3].map(bound)).toEqual([9 * 12 * EPSILON, 10 * 12 * EPSILON, 11 * 20 * EPSILON]);
    expect(tolerance.roundingBound(config, [8], 3, 1024)(0)).toBe(9 * 1036 * EPSILON);
    expect(tolerance.roundingBound({ intervalMs: 0 }, [0, 1], 0)(0)).toBe(6 * Number.MIN_VALUE);
    expect(tolerance.roundingBound({ intervalMs: 0 }, [0, 1], 0)(1)).toBe(6 * EPSILON);
  });

  test("a mean may round by n + 2 ulps of the mean size", () => {
    expect([meanBound([-2, 6]), meanBound([0])]).toEqual([16 * EPSILON, Number.MIN_VALUE]);
  });

  test("the model gets the ulps that a law states, and a port twice the rounding bound", () => {
    const strict = tolerance.STRICT.slack(config, [1, 1, 1]);
    expect([strict(2, 0), strict(2, 3)]).toEqual([0, 3 * 8 * EPSILON]);
    const loose = tolerance.roundingTolerance().slack({ ...config, intervalMs: 0 }, [1, Infinity]);
    expect([loose(0, 0), loose(1, 0)]).toEqual([12 * EPSILON, Number.NaN]);
    expect([tolerance.STRICT.rounds, tolerance.roundingTolerance().rounds]).toEqual([false, true]);
    expect([0, 0.5, 0.25].map(tolerance.maxRetries)).toEqual([0, 144, 104]);
  });

  test("a rank may round as one of five formulas does", () => {
    expect(tolerance.roundedIndices(7, 100)).toEqual([7, 6, 6, 7, 6]);
    expect(tolerance.roundedIndices(50, 14)).toEqual([6, 6, 7, 6, 6]);
    expect(tolerance.roundedIndices(50, 4)).toEqual([1, 1, 1, 1, 1]);
    expect([tolerance.roundedIndices(-5, 4), tolerance.roundedIndices(1000, 4)]).toEqual([
      Array(5).fill(0),
      Array(5).fill(3),
    ]);
    expect(
      [
        [99.9, 1000],
        [0.1, 1000],
        [0.1, 1001],
        [1000, 3],
        [1e-300, 9],
      ].map(([p, n]) => tolerance.decimalRank(p, n).rank),
    ).toEqual([999, 1, 2, 30, 1]);
  });

  test("a rank may go either way within 10^-9 of a whole number, but not on it or further off", () => {
    const ranks = (p) => [...new Set(tolerance.roundedIndices(p, 4))].sort();
    expect([50 + 2e-8, 50 - 2e-8, 50, 50 + 3e-8, 50 - 3e-8].map(ranks)).toEqual([[1, 2], [1, 2], [1], [2], [1]]);
  });

  test("a count is believable up to a divergence of ln(2 / alpha), which is 23.72", () => {
    // All heads diverge by ln 2 a toss: 23.57 in 34 tosses, and 24.26 in 35.
    expect([
      isPlausibleCount(34, 34, 0.5),
      isPlausibleCount(35, 35, 0.5),
      isPlausibleCount(0, 34, 0.5),
      isPlausibleCount(0, 35, 0.5),
    ]).toEqual([true, false, true, false]);
    expect([
      isPlausibleCount(0, 9, 0),
      isPlausibleCount(1, 9, 0),
      isPlausibleCount(200, 1000, 0.2),
      isPlausibleCount(300, 1000, 0.2),
    ]).toEqual([true, false, true, false]);
    // The most surprising of two counts may diverge by ln 2 more.
    expect([isPlausibleCount(35, 35, 0.5, 2), isPlausibleCount(36, 36, 0.5, 2), percent(0.123456)]).toEqual([
      true,
      false,
      "12.35%",
    ]);
    expect(dkwBound(200_000).toFixed(5)).toBe("0.00770");
  });
});
