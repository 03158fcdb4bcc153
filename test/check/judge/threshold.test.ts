import { describe, expect, test } from "vitest";
import { hasDrawNearLossRate } from "../../../src/check/judge/threshold.ts";
import { parseRequest } from "../../../src/port/request.ts";
import { build } from "../../zoo/build.ts";
import { answering, judged, predict } from "./judged.ts";
import { GO } from "./probed.ts";

describe("a draw within rounding of the loss rate", () => {
  // The first draw of seed 42.
  const DRAW = 0.3730283610466326;
  const verdictAt = async (loses, gap) =>
    (await judged(build(["draw() < lossRate", loses]), `simulate 42 ${DRAW + gap} 2 0 2 1 1 1`))?.verdict;

  test("may be delivered where Go loses it, but not further off", async () => {
    const loses = "draw() < lossRate - 1e-13";
    expect([
      await verdictAt(loses, 2 ** -54),
      await verdictAt(loses, 2 ** -51),
      await verdictAt(loses, 2 ** -50),
    ]).toEqual(["close", "close", "wrong"]);
  });

  test("may be lost where Go delivers it, but not further off, and not where the two are equal", async () => {
    const loses = "draw() < lossRate + 1e-13";
    const verdicts = [
      await verdictAt(loses, -(2 ** -52)),
      await verdictAt(loses, -(2 ** -50)),
      await verdictAt(loses, 0),
    ];
    expect(verdicts).toEqual(["close", "wrong", "wrong"]);
  });

  test("excuses nothing else in its run", async () => {
    const port = build(["draw() < lossRate", "draw() < lossRate - 1e-13", "rttMs / 2", "rttMs"]);
    expect((await judged(port, `simulate 42 ${DRAW + 2 ** -54} 2 0 2 1 1 1`)).verdict).toBe("wrong");
  });

  test("is the draws' rounding, and says so", async () => {
    expect(
      await judged(
        build(["draw() < lossRate", "draw() < lossRate - 1e-13"]),
        `simulate 42 ${DRAW + 2 ** -54} 2 0 2 1 1 1`,
      ),
    ).toMatchObject({
      part: "retransmission",
      message: expect.stringMatching(/within rounding.*draw < lossRate/),
    });
  });

  test("of a port's own generator may be off by a step, and by no more", async () => {
    const kind = { generator: "rand15" };
    const [draw] = build([], kind).random(900, 1);
    const verdictWith = async (steps, lossRate) =>
      (
        await judged(
          build(["draw() < lossRate", `draw() < lossRate + ${steps} * 2 ** -15`], kind),
          `simulate 900 ${lossRate} 2 1 2 1 1 1`,
        )
      ).verdict;
    expect([await verdictWith(1, draw), await verdictWith(3, draw - 2 ** -14)]).toEqual(["equivalent", "wrong"]);
  });
});

test.each([
  ["a draw just below the rate", [0.45, 0.9, 0.9, 0.9], 0.5, true],
  ["a draw just above the rate", [0.9, 0.55, 0.9, 0.9], 0.5, true],
  ["a last draw just above the rate, so that the list runs out", [0.9, 0.55], 0.5, true],
  ["no draw near the rate", [0.1, 0.9, 0.9, 0.9], 0.5, false],
  ["a draw near a rate that cannot go lower", [0.01, 0.9, 0.9, 0.9], 0.05, false],
  ["a draw near a rate that can go to 0", [0.01, 0.9, 0.9, 0.9], 0.1, true],
  ["a draw near a rate that would pass 1", [0.97, 0.97, 0.97], 0.95, false],
  ["a draw near a rate that cannot go higher", [0.95, 0.95, 0.95], 0.9, false],
])("whether a run hangs on a threshold that moves by 0.1: %s", async (_, list, lossRate, hangs) => {
  const run = { ...parseRequest("simulate 1 0.5 2 0 2 2 1 1"), lossRate };
  const prediction = await predict(answering(list), run, "reported", GO);
  expect(hasDrawNearLossRate({ run, prediction }, 0.1)).toBe(hangs);
  expect(hasDrawNearLossRate({ run, prediction: { ...prediction, draws: undefined } }, 0.1)).toBe(false);
});
