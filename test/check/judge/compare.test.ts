import { describe, expect, test } from "vitest";
import { compare } from "../../../src/check/judge/compare.ts";
import { parseRequest } from "../../../src/port/request.ts";
import { build } from "../../zoo/build.ts";
import { DELIVERY, SEED } from "../../zoo/faulty.ts";
import { RIGHT } from "../../zoo/right.ts";
import { answering, EPSILON, judged, OFFERING, OWN, predict, right } from "./judged.ts";
import { GO, noting, on } from "./probed.ts";

describe("a run", () => {
  const RUN = "simulate 7 0.5 2 1 2 9 1 1";

  test("that is right on Go's draws has no failure, and is shown to an observer", async () => {
    const seen = [];
    expect(await judged(build([]), RUN, { onPrediction: (run) => seen.push(run.count) })).toBeUndefined();
    expect(seen).toEqual([9]);
  });

  test.each([
    ["reported", build([], OFFERING)],
    ["inferred", build([], OWN)],
    ["unknown", right("event-driven")],
  ])("that is right on %s draws is equivalent, and exact where it takes no draws", async (_, port) => {
    expect(await judged(port, RUN)).toMatchObject({
      verdict: "equivalent",
      part: "generator",
      message: "The delays fit the model, but the port takes other random draws than Go for this run.",
      requests: [RUN],
    });
    for (const line of ["simulate 7 0 2 0 2 9 1 1", "simulate 7 0.5 2 1 2 0 1 1"])
      expect(await judged(port, line)).toBeUndefined();
    expect((await judged(port, "simulate 7 0.5 2 0 2 9 1 1")).verdict).toBe("equivalent");
  });

  test("is judged by the source for its own kind of link", async () => {
    const verdicts = async (port) =>
      Promise.all(
        [RUN, "simulate 7 0 2 1 2 9 1 1", "simulate 7 0.5 2 0 2 9 1 1"].map(
          async (line) => (await judged(port, line))?.verdict,
        ),
      );
    expect(await verdicts(right("jitter always drawn"))).toEqual([undefined, undefined, "equivalent"]);
    expect(await verdicts(right("no draw at loss 0"))).toEqual([undefined, "equivalent", undefined]);
  });

  test.each([
    ["Go's", {}, []],
    // (9 + 5 sqrt(4.5) + 4) / 0.5, rounded up, and 9 for jitter.
    ["replayed", OFFERING, ["random 7 57"]],
    ["inferred", OWN, ["simulate 7 0.5 512 128 3 9 32768 9"]],
  ])("that never blocks is wrong on %s draws, with the evidence for them", async (_, kind, evidence) => {
    expect(await judged(build([DELIVERY, "arrival"], kind), RUN)).toMatchObject({
      verdict: "wrong",
      requests: [...evidence, RUN],
    });
  });

  test("with unknown draws is held to the laws", async () => {
    const { edits, kind } = RIGHT.find(({ name }) => name === "event-driven");
    expect(await judged(build([...edits, DELIVERY, "arrival"], kind), RUN)).toMatchObject({
      verdict: "wrong",
      part: "delivery",
    });
    expect(await judged(build([...edits, "rttMs / 2", "rttMs / 4"], kind), RUN)).toMatchObject({
      verdict: "wrong",
    });
  });

  test("whose `random` cannot be used is held to its own delays", async () => {
    const port = build([DELIVERY, "arrival"], OFFERING);
    const random = (seed, count) => port.random(seed, count).with(0, seed === 7 ? 1 : port.random(seed, 1)[0]);
    expect(await judged({ ...port, random }, RUN)).toMatchObject({
      verdict: "wrong",
      requests: [/ 512 /, RUN].map((one) => expect.stringMatching(one)),
    });
  });

  test("without draws is never excused as seeding", async () => {
    const port = build([SEED, "goRandom(BigInt(seed > 5 ? 1 : seed))", "rttMs / 2", "rttMs"]);
    expect((await judged(port, "simulate 7 0 2 0 2 1 1 1")).verdict).toBe("wrong");
  });

  test("has no prediction from a list that is too short or holds a 1", async () => {
    const run = parseRequest("simulate 1 0.5 2 0 2 1 1 1");
    expect((await predict(answering([0.6, -0.1]), run, "reported")).failure.message).toBe("Draw 1 is outside [0, 1).");
    for (const list of [[0.1], [0.6, 1]]) expect(await predict(answering(list), run, "reported")).toBeUndefined();
    expect([...(await predict(answering([0, 0.5]), run, "reported")).delays]).toEqual([5]);
    const takeDraws = (draw) => [draw() + draw(), 0];
    expect([...(await predict(answering([0.25, 0.75]), run, "reported", { takeDraws })).delays]).toEqual([5]);
    expect(await predict(answering([0.25]), run, "reported", { takeDraws })).toBeUndefined();
  });

  test("has its draws read off delays of 256 + 1536 k + 128 u", async () => {
    const inferred = (delays, line = "simulate 1 0.5 2 1 2 2 1 2", variant = undefined) =>
      predict(answering(delays), parseRequest(line), "inferred", variant);
    const { delays, failure, bound } = await inferred([256 + 32, 256 + 2 * 1536 + 128]);
    expect([[...delays], failure]).toEqual([[1.25, 10], undefined]);
    // Twice the rounding of the delay itself, and twice that of the calibration's, over its jitter.
    expect(bound(0)).toBe((2 * 8 * (1 + 1.25) + (2 * 8 * (32768 + 3456)) / 128) * EPSILON);
    expect((await inferred([256 + 1536 - 1e-12, 256])).failure).toBeUndefined();
    expect([...(await inferred([512 + 32, 512], undefined, { oneWay: (run) => run.rttMs })).delays]).toEqual([2.25, 2]);
    expect([
      ...(await inferred([256 + 512, 256], undefined, { input: (run) => ({ ...run, rtoFactor: 1 }) })).delays,
    ]).toEqual([3, 1]);
    for (const [impossible, line, message] of [
      [
        [256, 255],
        undefined,
        /^Message 1 .* one-way time of 256, a whole number of timeouts of 1536 and at most 128 of jitter/,
      ],
      [[256, 385], undefined, /^Message 1 has a stream to itself/],
      [[256, 256 + 145 * 1536], undefined, /^Message 1 takes as long as 145 timeouts/],
      [[256, 256 + 1536], "simulate 1 0 2 1 2 2 1 2", /no timeout and at most 128/],
      [[256, 257], "simulate 1 0.5 2 0 2 2 1 2", /at most 0 of jitter/],
    ]) {
      const found = (await inferred(impossible, line)).failure;
      expect(found).toMatchObject({
        verdict: "wrong",
        index: 1,
        message: expect.stringMatching(message),
        requests: [{ rttMs: 512 }],
      });
    }
    expect((await inferred([256, 256 + 144 * 1536])).failure).toBeUndefined();
    expect((await judged(build(["rttMs / 2", "rttMs"], OWN), RUN)).requests).toEqual([
      "simulate 7 0.5 512 128 3 9 32768 9",
    ]);
  });
});

test("draws are exact, close by a last bit, or wrong", async () => {
  const [first, second] = [0.3730283610466326, 0.06600049679351791];
  const failureOf = (draws) =>
    judged({ ...build([]), random: (seed, n) => (seed === 42 ? draws : build([]).random(seed, n)) }, "random 42 2");
  expect(await failureOf([first, second])).toBeUndefined();
  expect(await failureOf([first - EPSILON, second])).toMatchObject({
    verdict: "close",
    part: "generator",
    index: 0,
    message: expect.stringMatching(/^Draw 0.*by rounding alone\. Go rounds all 63 bits/),
  });
  expect(await failureOf([first, second + 2 * EPSILON])).toMatchObject({
    verdict: "wrong",
    index: 1,
    requests: ["random 42 2"],
  });
  expect(await failureOf([second, first])).toMatchObject({
    verdict: "wrong",
    message: expect.stringMatching(/^Draw 0 of `random` is 0.066.*must give the ones that it uses/),
  });
});

test("a long run that is wrong early is shown cut at its first bad message", async () => {
  const requestsFor = async (edits, count) =>
    (await judged(build(edits), `simulate 2 0.5 2 0 2 ${count} 1 1`)).requests;
  expect(await requestsFor([DELIVERY, "arrival"], 505)).toEqual(["simulate 2 0.5 2 0 2 2 1 1"]);
  expect(await requestsFor([DELIVERY, "arrival"], 504)).toEqual(["simulate 2 0.5 2 0 2 504 1 1"]);
  expect(await requestsFor([DELIVERY, `count > 9 ? arrival : ${DELIVERY}`], 505)).toEqual([
    "simulate 2 0.5 2 0 2 505 1 1",
  ]);
});

describe("`random`", () => {
  const judged = (port, judging) => compare(noting(port), parseRequest("random 7 2"), judging);

  test("is not held to Go's draws where the port has its own", async () => {
    expect(await judged(build([], { generator: "mulberry" }), on("reported"))).toBeUndefined();
  });

  test("is held to the unit interval, with 1 let through", async () => {
    expect(await judged({ random: () => [0, 1] }, on("reported"))).toBeUndefined();
    for (const judging of [GO, on("reported")]) {
      expect((await judged({ random: () => [0, 1.5] }, judging)).message).toBe("Draw 1 is outside [0, 1).");
    }
  });

  test("is wrong where the run on its seed is only rounded otherwise", async () => {
    const rounded = build(["delivery - sent", "(delivery - sent) * (1 + 2 ** -52)"]);
    expect(await judged({ ...rounded, random: () => [0.5, 0.5] }, GO)).toMatchObject({
      verdict: "wrong",
      part: "generator",
    });
  });
});
