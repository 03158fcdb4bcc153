import { describe, expect, test } from "vitest";
import { distributionCases, linkCases, seedCases } from "../../src/check/checks/cases/chance.ts";
import { UNKNOWN_PROFILE } from "../../src/check/judge/profile.ts";
import { countTestsForRun, countTestsForStart } from "../../src/laws/randomness.ts";
import { ALPHA, describeAnomaly, dkwBound, isPlausibleCount } from "../../src/laws/significance.ts";

describe("the chance of a false alarm", () => {
  test("adds up to less than 10^-6, as significance.ts says", () => {
    const none = { retries: new Float64Array(), jitters: new Float64Array() };
    const many = (length, make) => Array.from({ length }, (_, i) => make(i + 1));
    const departingSettings = new Map(many(1000, (i) => [i, { lossRate: i / 1001, jitterMs: 1, count: 1 }]));
    const seen = { departingSeeds: new Set(many(32, BigInt)), departingSettings };
    const context = { settings: { seed: 1, depth: "deep", allow: [] }, seen, profile: UNKNOWN_PROFILE };
    const cases = [linkCases, seedCases, distributionCases].flatMap((make) => make(context));
    // A long run has three more tests: of its distribution, its repeats and its greatest number of losses.
    const tests = cases.map(({ kind, request }) =>
      kind === "law" ? countTestsForRun(request, none).length + 3 : countTestsForStart(request, []).length,
    );
    // One more run is for the port's own draws.
    expect(tests.reduce((sum, count) => sum + count, Math.max(...tests))).toBeLessThanOrEqual(9000);
    expect(9000 * ALPHA).toBeLessThan(1e-6);
  });

  test("of one count is below alpha, by the exact binomial, and not far below", () => {
    const [n, p] = [1000, 0.2];
    let logChance = n * Math.log(1 - p);
    let alarm = 0;
    for (let k = 0; k <= n; logChance += Math.log(((n - k) * p) / ((k + 1) * (1 - p))), k++) {
      if (!isPlausibleCount(k, n, p)) alarm += Math.exp(logChance);
    }
    expect(alarm).toBeLessThan(ALPHA);
    expect(alarm).toBeGreaterThan(ALPHA / 100);
  });

  test("of one distribution is 2 exp(-2 n gap^2)", () => {
    expect((2 * Math.exp(-2 * 5000 * dkwBound(5000) ** 2)) / ALPHA).toBeCloseTo(1, 9);
  });
});

test.each([
  [1234.4, "1234"],
  [123.6, "124"],
  [19.26, "19"],
  [0.1234, "0.12"],
])("an expected count of %d is told as about %s", (expected, words) => {
  expect(describeAnomaly("Too few", expected)).toBe(
    `Too few. The model expects about ${words}, and chance does not explain the gap.`,
  );
});
