import { describe, expect, test } from "vitest";
import { parseRequest } from "../../../src/port/request.ts";
import { answering, EPSILON, given, predict } from "./judged.ts";

describe("delays", () => {
  const ONE = "simulate 1 0 2 0 2 1 0 1";
  // Seed 2 loses the first message four times at 0.5, and not the second.
  const BLOCKED = "simulate 2 0.5 2 0 2 2 1 1";

  test("are exact, then close up to the bound, then wrong", async () => {
    const verdicts = [0, 1, 6, 7, -7].map(async (ulps) => (await given(ONE, [1 + ulps * EPSILON]))?.verdict);
    expect(await Promise.all(verdicts)).toEqual([undefined, "close", "close", "wrong", "wrong"]);
    expect(await given(BLOCKED, [17, 16 + 16 * EPSILON])).toMatchObject({
      index: 1,
      message: expect.stringMatching(/^Message 1 .*rounding alone\.$/),
    });
    for (const odd of [Number.NaN, Infinity]) expect(await given(ONE, [odd])).toMatchObject({ verdict: "wrong" });
  });

  test("may round once more for each retransmission, and by a draw's last bit of jitter", async () => {
    const bound = async (line, variant) => (await predict(answering([]), parseRequest(line), "go", variant)).bound(0);
    expect(await bound(BLOCKED)).toBe(10 * 18 * EPSILON);
    expect(await bound(BLOCKED, { deliver: (delays) => delays })).toBe(20 * 18 * EPSILON);
    expect((await bound("simulate 42 0 0 1 2 1 1 1")) / EPSILON).toBeCloseTo(6 * (1 + 0.06600049679351791) + 1, 9);
  });

  test("under a clock in steps may be off by 5 steps, one for each interval, and the factor + 1 for each loss", async () => {
    const boundOf = async (line) => (await predict(answering([]), parseRequest(line), "go", { timeStep: 0.5 })).bound;
    expect((await boundOf(BLOCKED))(1)).toBeCloseTo((5 + 1 + 4 * 3) * 0.5, 9);
    expect((await boundOf("simulate 2 0.5 2 0 7 2 1 1"))(0)).toBeCloseTo((5 + 4 * 8) * 0.5, 9);
  });

  test("that are wrong are told from the first, with the draws that they rest on", async () => {
    expect(await given(BLOCKED, [17, 1])).toMatchObject({
      verdict: "wrong",
      source: "go",
      index: 1,
      message: "Message 1 has a delay of 1, not 16.",
      requests: [parseRequest(BLOCKED)],
    });
  });

  test("follow a variant in each of its parts", async () => {
    const delays = async (variant, line = BLOCKED) => [
      ...(await predict(answering([]), parseRequest(line), "go", variant)).delays,
    ];
    expect(await delays({ oneWay: () => 3 })).toEqual([19, 18]);
    expect(await delays({ wait: () => 0 })).toEqual([1, 1]);
    expect(await delays({ jitter: () => 1 })).toEqual([18, 17]);
    expect(await delays({ deliver: (own) => own })).toEqual([17, 1]);
    expect(await delays({ input: (run) => ({ ...run, rttMs: 4 }) })).toEqual([34, 33]);
    expect(await delays({ takeDraws: (draw) => [1, draw()] }, "simulate 42 0 2 1 2 1 1 1")).toEqual([
      5 + 0.3730283610466326,
    ]);
    expect(await given(BLOCKED, [17, 1], [{ deliver: (own) => own }])).toBeUndefined();
    const doubled = { input: (run) => ({ ...run, rttMs: 2 * run.rttMs }) };
    expect(await given(ONE, [4], [doubled, doubled])).toBeUndefined();
    const endless = (draw) => endless(draw, draw());
    expect(await predict(answering([]), parseRequest(ONE), "go", { takeDraws: endless })).toBeUndefined();
  });
});
