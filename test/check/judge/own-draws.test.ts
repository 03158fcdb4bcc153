import { describe, expect, test } from "vitest";
import { judgeCase } from "../../../src/check/judge/attempt.ts";
import { identifyDraws } from "../../../src/check/judge/identify.ts";
import { parseRequest } from "../../../src/port/request.ts";
import { build } from "../../zoo/build.ts";
import { SEED } from "../../zoo/faulty.ts";
import { asking, EPSILON, OFFERING, ON_GO, OWN } from "./judged.ts";

describe("a port with its own generator", () => {
  const judgedAs = async (port, testCase) => (await judgeCase(testCase, asking(port), ON_GO)).failure;
  const RUN = parseRequest("simulate 1 0.5 60 10 2 16 16 16");
  const FIRST = {
    kind: "first messages",
    request: RUN,
    seeds: Array.from({ length: 100 }, (_, i) => BigInt(i) * 7919n ** 2n),
  };

  test("has its first messages tested over many seeds, for loss and jitter together too", async () => {
    expect(await judgedAs(build([], OWN), FIRST)).toBeUndefined();
    const twice = [
      "const delays = [];",
      `const delays = [], other = ${SEED};`,
      "draw() * jitterMs",
      "other() * jitterMs",
    ];
    const failure = await judgedAs(build(twice, OWN), FIRST);
    expect(failure).toMatchObject({
      verdict: "wrong",
      part: "generator",
      message: expect.stringMatching(/^Too many seeds .*Is message 0 lost.*: 100 of the 100 /),
    });
    expect([failure.requests.length, [...failure.actual]]).toEqual([
      100,
      build(twice, OWN).simulate(failure.requests[99], 16),
    ]);
  });

  test.each([
    [(draw) => draw, undefined],
    [(draw) => draw ** 2, /^The draws are not uniform/],
    [(draw) => -draw, /^Draw 0 is outside/],
  ])("has its draws tested: %s", async (change, message) => {
    const port = { random: (seed, count) => build([], OFFERING).random(seed, count).map(change) };
    const failure = await judgedAs(port, { kind: "draws", request: parseRequest("random 1 2000") });
    expect(failure && [failure.verdict, failure.part, failure.message, failure.requests.length]).toEqual(
      message && ["wrong", "generator", expect.stringMatching(message), 1],
    );
  });

  test("is not held to anything by no draws", async () => {
    expect(
      await judgedAs({ random: () => [] }, { kind: "draws", request: parseRequest("random 1 0") }),
    ).toBeUndefined();
  });

  test("must give a second start the answer of the first, to within rounding", async () => {
    const request = parseRequest("simulate 1 0 2 0 2 2 0 2");
    const again = (answer) => judgedAs(build([]), { kind: "second start", request, answer });
    expect([await again([1, 1]), await again([1, 1 + EPSILON])]).toEqual([undefined, undefined]);
    expect(await again([1.001, 1])).toMatchObject({ verdict: "wrong", index: 0 });
    expect(await again([1, 1.001])).toMatchObject({
      verdict: "wrong",
      isStateBug: true,
      isAgainstItself: true,
      index: 1,
      requests: [request],
      message: expect.stringContaining("Two starts"),
    });
  });

  test("has the step of its jitter measured only when deep", async () => {
    const stepAt = async (generator, depth) =>
      (await identifyDraws(asking(build([], { generator, random: false })), depth, 1)).resolution;
    expect([await stepAt("rand15", "normal"), await stepAt("rand15", "deep")]).toEqual([1, 2 ** -15]);
    expect(await stepAt("mulberry", "deep")).toBeLessThan(1e-7);
  });
});
