// The code that decides a verdict, one request at a time. Mutation testing runs these, so they are quick.
import { describe, expect, test } from "vitest";
import { attempt, watch } from "../src/check/judge/attempt.ts";
import { measureClockOrigin } from "../src/check/judge/clock-origin.ts";
import { compare } from "../src/check/judge/compare.ts";
import { deciding, failureOf, unlessTrouble } from "../src/check/judge/failure.ts";
import { identifyDraws } from "../src/check/judge/identify.ts";
import { judgeLaw } from "../src/check/judge/law.ts";
import { predict as predictUnder } from "../src/check/judge/predict.ts";
import { UNIDENTIFIED } from "../src/check/judge/profile.ts";
import { combine } from "../src/check/judge/variant.ts";
import { meets, VERDICTS, worst } from "../src/check/verdict.ts";
import { believable, dkwBound, percent } from "../src/laws/significance.ts";
import * as tolerance from "../src/laws/tolerance.ts";
import { PortError } from "../src/port/connection.ts";
import { functionPort } from "../src/port/functions.ts";
import { NotSent } from "../src/port/not-sent.ts";
import { formatRequest, parseRequest } from "../src/port/request.ts";
import { Session } from "../src/port/session.ts";
import { build } from "./zoo/build.ts";
import { DELIVERY, JITTER, LOOP, SEED, SENT, STREAM } from "./zoo/faulty.ts";
import { RIGHT } from "./zoo/right.ts";

const EPSILON = 2 ** -52;
const OWN = { generator: "mulberry", random: false };
const OFFERING = { generator: "mulberry" };
const asking = (port) => new Session(functionPort(port, 10)).ask;
const ON_GO = { profile: { ...UNIDENTIFIED, source: "go" }, depth: "normal" };
const predict = (ask, run, source, variant) => predictUnder(ask, run, source, { ...ON_GO, variant });
const identify = (ask) => identifyDraws(ask, "normal", 1);
const right = (name) => RIGHT.filter((port) => port.name === name).map(({ edits, kind }) => build(edits, kind))[0];
const answering = (values) => async () => Float64Array.from(values);
const upTo = (n) => Array.from({ length: n }, (_, i) => i + 1).join(" ");

async function judged(port, line, more = {}) {
  const ask = asking(port);
  const failure = await compare(ask, parseRequest(line), { profile: await identify(ask), depth: "normal", ...more });
  return failure && { ...failure, requests: failure.requests.map(formatRequest) };
}

/** Judges a given answer, for a port on Go's draws that answers every other request rightly. */
function given(line, values, variants) {
  const request = parseRequest(line);
  const rightly = asking(build([]));
  const ask = (asked) => (asked === request ? answering(values)() : rightly(asked));
  return compare(ask, request, { ...ON_GO, variant: variants && combine(variants) });
}

test("the verdict is the lowest of all, and meets what is no higher", () => {
  expect(VERDICTS).toEqual(["exact", "close", "equivalent", "unchecked", "wrong"]);
  expect([worst([]), worst(["close", "exact"]), worst(["equivalent", "wrong", "unchecked"])]).toEqual([
    "exact",
    "close",
    "wrong",
  ]);
  expect(VERDICTS.map((verdict) => meets(verdict, "close"))).toEqual([true, true, false, false, false]);
});

describe("trouble", () => {
  const request = parseRequest("mean 1");
  const failing = (trouble, details) => () => Promise.reject(new PortError(trouble, "why", details));

  test.each([
    ["crash", "wrong"],
    ["hang", "wrong"],
    ["malformed", "wrong"],
    ["unsupported", "unchecked"],
    ["surplus", "unchecked"],
    ["broken", "unchecked"],
  ])("%s is %s", async (trouble, verdict) => {
    const { failure } = await attempt(
      { kind: "compare", request },
      failing(trouble, { request, output: "log" }),
      ON_GO,
    );
    expect(failure).toEqual({ verdict, stage: "answer", message: "why", requests: [request], trouble, output: "log" });
    expect(await unlessTrouble(failing(trouble)())).toBeUndefined();
  });

  test("on one request of a case is not hidden by another that was left out", async () => {
    const errors = [new NotSent("why", true), new PortError("crash", "why", { request })];
    const ask = () => Promise.reject(errors.shift());
    const testCase = { kind: "law", law: "repeatable", request: parseRequest("simulate 1 0 2 0 2 1 1 1") };
    expect((await attempt(testCase, ask, ON_GO)).failure).toMatchObject({ verdict: "wrong", trouble: "crash" });
  });

  test.each([true, false])("is not what a request is that was never sent, on purpose or not: %s", async (isLeftOut) => {
    const ask = () => Promise.reject(new NotSent("why", isLeftOut));
    expect(await attempt({ kind: "compare", request }, ask, ON_GO)).toEqual({
      failure: undefined,
      answers: new Map(),
      isLeftOut,
      isCutShort: !isLeftOut,
    });
  });

  test("that is worse than another's counts, whichever came first", async () => {
    const errors = ["unsupported", "crash"].map((trouble) => new PortError(trouble, "why", { request }));
    const testCase = { kind: "law", law: "repeatable", request: parseRequest("simulate 1 0 2 0 2 1 1 1") };
    expect((await attempt(testCase, () => Promise.reject(errors.shift()), ON_GO)).failure.trouble).toBe("crash");
  });

  test("is kept apart from the answers, and from the requests that were never sent", async () => {
    const watched = (...replies) => {
      const ask = async ({ p }) => (replies[p] instanceof Error ? Promise.reject(replies[p]) : replies[p]);
      return watch(ask, (asker) => Promise.allSettled(replies.map((_, p) => asker({ p }))));
    };
    const crash = new PortError("crash", "why");
    expect(await watched([7], crash)).toMatchObject({
      answers: new Map([[{ p: 0 }, [7]]]),
      errors: [crash],
      isCutShort: false,
    });
    expect(await watched(new NotSent("why", true), new NotSent("why"))).toMatchObject({
      isLeftOut: true,
      isCutShort: true,
    });
    await expect(watched(new Error("unheeded"))).rejects.toThrow("unheeded");
  });

  test("names its request last, if it has one", () => {
    const before = [parseRequest("mean 2")];
    expect(deciding(failureOf(new PortError("crash", "why", { request, before })))).toBe(request);
    expect(failureOf(new PortError("broken", "why")).requests).toEqual([]);
    return expect(unlessTrouble(Promise.reject(new Error("ours")))).rejects.toThrow("ours");
  });

  test("that is not the port's is thrown", () =>
    expect(attempt({ kind: "compare", request }, () => Promise.reject(new Error("why")), ON_GO)).rejects.toThrow(
      "why",
    ));
});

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
    expect([tolerance.meanBound([-2, 6]), tolerance.meanBound([0])]).toEqual([16 * EPSILON, Number.MIN_VALUE]);
  });

  test("the model gets the ulps that a law states, and a port twice the rounding bound", () => {
    const strict = tolerance.STRICT.slack(config, [1, 1, 1]);
    expect([strict(2, 0), strict(2, 3)]).toEqual([0, 3 * 8 * EPSILON]);
    const loose = tolerance.rounding().slack({ ...config, intervalMs: 0 }, [1, Infinity]);
    expect([loose(0, 0), loose(1, 0)]).toEqual([12 * EPSILON, Number.NaN]);
    expect([tolerance.STRICT.rounds, tolerance.rounding().rounds]).toEqual([false, true]);
    expect([0, 0.5, 0.25].map(tolerance.mostRetries)).toEqual([0, 144, 104]);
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
    expect([believable(34, 34, 0.5), believable(35, 35, 0.5), believable(0, 34, 0.5), believable(0, 35, 0.5)]).toEqual([
      true,
      false,
      true,
      false,
    ]);
    expect([believable(0, 9, 0), believable(1, 9, 0), believable(200, 1000, 0.2), believable(300, 1000, 0.2)]).toEqual([
      true,
      false,
      true,
      false,
    ]);
    // The most surprising of two counts may diverge by ln 2 more.
    expect([believable(35, 35, 0.5, 2), believable(36, 36, 0.5, 2), percent(0.123456)]).toEqual([
      true,
      false,
      "12.35%",
    ]);
    expect(dkwBound(200_000).toFixed(5)).toBe("0.00770");
  });
});

describe("delays", () => {
  const ONE = "simulate 1 0 2 0 2 1 0 1";
  // Seed 2 loses the first message four times at 0.5, and not the second.
  const BLOCKED = "simulate 2 0.5 2 0 2 2 1 1";

  test("are exact, then close up to the bound, then wrong", async () => {
    const verdicts = [0, 1, 6, 7, -7].map(async (ulps) => (await given(ONE, [1 + ulps * EPSILON]))?.verdict);
    expect(await Promise.all(verdicts)).toEqual([undefined, "close", "close", "wrong", "wrong"]);
    expect(await given(BLOCKED, [17, 16 + 16 * EPSILON])).toMatchObject({
      index: 1,
      stage: "arrival",
      message: expect.stringMatching(/message 1 .*rounding alone\.$/),
    });
    for (const odd of [Number.NaN, Infinity]) expect(await given(ONE, [odd])).toMatchObject({ verdict: "wrong" });
  });

  test("may round once more for each retransmission, and by a draw's last bit of jitter", async () => {
    const bound = async (line, variant) => (await predict(answering([]), parseRequest(line), "go", variant)).bound(0);
    expect(await bound(BLOCKED)).toBe(10 * 18 * EPSILON);
    expect(await bound(BLOCKED, { deliver: (delays) => delays })).toBe(20 * 18 * EPSILON);
    expect((await bound("simulate 42 0 0 1 2 1 1 1")) / EPSILON).toBeCloseTo(6 * (1 + 0.06600049679351791) + 1, 9);
  });

  test("that are wrong are told from the first, with the draws that they rest on", async () => {
    expect(await given(BLOCKED, [17, 1])).toMatchObject({
      verdict: "wrong",
      stage: "arrival",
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
    expect(await delays({ spend: (draw) => [1, draw()] }, "simulate 42 0 2 1 2 1 1 1")).toEqual([
      5 + 0.3730283610466326,
    ]);
    expect(await given(BLOCKED, [17, 1], [{ deliver: (own) => own }])).toBeUndefined();
    const doubled = { input: (run) => ({ ...run, rttMs: 2 * run.rttMs }) };
    expect(await given(ONE, [4], [doubled, doubled])).toBeUndefined();
    const endless = (draw) => endless(draw, draw());
    expect(await predict(answering([]), parseRequest(ONE), "go", { spend: endless })).toBeUndefined();
  });
});

describe("where a port's draws come from", () => {
  test.each([
    ["Go's generator", build([]), "go"],
    ["a wrong trip and timeout", build(["rttMs / 2", "rttMs", "+= timeout", "+= 2 * timeout"]), "go"],
    ["jitter a tenth short", build(["draw() * jitterMs", "draw() * jitterMs * 0.9"]), "go"],
    ["no blocking", build([DELIVERY, "arrival"]), "go"],
    ["one stream", build([STREAM, "0"]), "go"],
    ["an odd seed 1", build([SEED, "goRandom(BigInt(seed === 1 ? 9 : seed))"]), "go"],
    ["jitter always drawn", right("jitter always drawn"), "go"],
    ["no draw at loss 0", right("no draw at loss 0"), "go"],
    ["Go's top 24 bits", right("Go's top 24 bits"), "offered"],
    [
      "jitter first",
      build([`const jitter = ${JITTER};`, "", SENT, `${SENT} const jitter = ${JITTER};`], { random: false }),
      "inferred",
    ],
    ["mirrored losses", build(["draw() < lossRate", "1 - draw() <= lossRate"]), "inferred"],
    ["another generator", build([], OWN), "inferred"],
    ["another, with `random`", build([], OFFERING), "offered"],
    ["another, spent otherwise", right("all jitter drawn first"), "inferred"],
    ["events", right("event-driven"), "unknown"],
    ["no chance at all", build([LOOP, "", JITTER, "0"], OWN), "unknown"],
  ])("%s", async (_, port, source) => {
    expect(await identify(asking(port))).toMatchObject({ source, offersRandom: "random" in port });
  });

  test("a generator's step is measured from its draws", async () => {
    expect((await identify(asking(build([], { generator: "rand15" })))).step).toBe(2 ** -15);
  });

  test.each([
    ["at 0", [], 0],
    ["at 1000", [SENT, "const sent = 1000 + i * intervalMs;"], 1024],
    ["in Unix time", [SENT, "const sent = 1.7e12 + i * intervalMs;"], 2 ** 41],
    ["in fixed point", ["delivery - sent", "Math.round((delivery - sent) * 65536) / 65536"], 0],
    ["in float32", ["delivery - sent", "Math.fround(delivery - sent)"], 0],
  ])("a clock %s starts below the measured origin", async (_, edits, origin) => {
    expect(await measureClockOrigin(asking(build(edits)))).toBe(origin);
  });

  test("a seed that departs is excused its draws alone", async () => {
    const WIDE = "simulate 4294967296 0.5 2 1 2 9 1 1";
    const kind = { generator: "go32" };
    expect(await judged(build([], kind), WIDE)).toMatchObject({
      verdict: "equivalent",
      stage: "seeding",
      departure: "seed",
    });
    expect(await judged(build([DELIVERY, "arrival"], kind), WIDE)).toMatchObject({
      verdict: "wrong",
      departure: "seed",
    });
  });

  test("a loss rate that is misread at a tie is a lost bit, and no lost message", async () => {
    const misread = (name) => `(${name} === 0.3730283610466326 ? 0.37302836104663267 : ${name})`;
    const port = build([
      "draw() < lossRate",
      `draw() < ${misread("lossRate")}`,
      "rttMs / 2",
      `${misread("rttMs")} / 2`,
    ]);
    expect(await judged(port, "simulate 42 0.3730283610466326 2 0 2 1 1 1")).toMatchObject({
      verdict: "close",
      cause: "number-text",
      stage: "arrival",
      message: "Half of 0.3730283610466326 comes back as 0.18651418052331634.",
      requests: ["simulate 42 0 0.3730283610466326 0 2 1 0 1"],
    });
  });
});

describe("a run", () => {
  const RUN = "simulate 7 0.5 2 1 2 9 1 1";

  test("that is right on Go's draws has no failure, and is shown to an observer", async () => {
    const seen = [];
    expect(await judged(build([]), RUN, { onPrediction: (run) => seen.push(run.count) })).toBeUndefined();
    expect(seen).toEqual([9]);
  });

  test.each([
    ["offered", build([], OFFERING)],
    ["inferred", build([], OWN)],
    ["unknown", right("event-driven")],
  ])("that is right on %s draws is equivalent, and exact where it takes no draws", async (_, port) => {
    expect(await judged(port, RUN)).toMatchObject({
      verdict: "equivalent",
      stage: "draws",
      message: "The delays fit the model, but on other draws than the reference has for this run.",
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
      stage: "delivery",
    });
    expect(await judged(build([...edits, "rttMs / 2", "rttMs / 4"], kind), RUN)).toMatchObject({
      verdict: "wrong",
      stage: "arrival",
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
    expect((await predict(answering([0.6, -0.1]), run, "offered")).failure.message).toBe("Draw 1 is outside [0, 1).");
    for (const list of [[0.1], [0.6, 1]]) expect(await predict(answering(list), run, "offered")).toBeUndefined();
    expect([...(await predict(answering([0, 0.5]), run, "offered")).delays]).toEqual([5]);
    const spend = (draw) => [draw() + draw(), 0];
    expect([...(await predict(answering([0.25, 0.75]), run, "offered", { spend })).delays]).toEqual([5]);
    expect(await predict(answering([0.25]), run, "offered", { spend })).toBeUndefined();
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
        stage: "arrival",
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
    stage: "draws",
    index: 0,
    message: expect.stringContaining("Draw 0"),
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
      "percentile",
      "rank-rounding",
      "P7 is 7, not 8, by rounding alone. The reference takes ceil",
    ],
    [
      `summarize ${upTo(14)}`,
      [8, 14, 14, 7.5],
      "close",
      "summary",
      "rank-rounding",
      "The summary's p50 is 8, not 7, by rounding",
    ],
    ["mean 1 1", [1 + 4 * EPSILON], "close", "mean", undefined, "by rounding alone."],
    ["mean 1 1", [1 + 5 * EPSILON], "wrong", "mean", undefined, ", not 1."],
    ["mean", [1e-300], "wrong", "mean", undefined, "The mean is 1e-300, not 0."],
    ["percentile 50", [1], "wrong", "percentile", undefined, "P50 is 1, not 0."],
    ["percentile 50 1 2 3 4", [3], "wrong", "percentile", undefined, "P50 is 3, not 2."],
    ["percentile 50 1", [1 + 2 * EPSILON], "close", "percentile", "number-text", "by rounding alone"],
    ["percentile 50 1", [1 + 3 * EPSILON], "wrong", "percentile", undefined, ", not 1."],
    ["percentile 50 2 1", [1, 2, 1 + EPSILON], "close", "percentile", "number-text", "Sample 1 comes back as"],
    ["summarize 1 2", [1, 2, 1, 1.5], "wrong", "summary", undefined, "The summary's max is 1, not 2"],
    ["percentile 50 2 1", [1, 1, 2], "wrong", "percentile", "changes-input", "reorders its caller's samples"],
    ["percentile 50 3 2 1", [2, 2, 3, 1], "wrong", "percentile", "changes-input", "reorders"],
    ["percentile 50 2 1", [1 + EPSILON, 1, 2], "wrong", "percentile", "changes-input", "reorders"],
    ["percentile 50 2 1", [1, 1, 5], "wrong", "percentile", undefined, "sample 0 comes back as 1, not 2"],
    ["percentile 50 2 1", [1, 2, 5], "wrong", "percentile", undefined, "sample 1 comes back as 5, not 1"],
    ["mean 2 1", [1.5, 1, 2], "wrong", "mean", "changes-input", "`mean` reorders its caller's samples"],
    ["summarize 2 1", [1, 2, 2, 1.5, 1, 2], "wrong", "summary", "changes-input", "`summarize` reorders"],
  ])("%s answered with %j is %s", async (line, values, verdict, stage, cause, message) => {
    const failure = await given(line, values);
    expect([failure.verdict, failure.stage, failure.cause, failure.requests]).toEqual([
      verdict,
      stage,
      cause,
      [parseRequest(line)],
    ]);
    expect(failure.message).toContain(message);
    expect(failure.actual[failure.index]).not.toBe(failure.expected[failure.index]);
    expect(failure.actual).toHaveLength(failure.expected.length);
  });

  test.each([
    ["percentile 50 3 1", [3], { sort: (samples) => samples }, undefined],
    ["percentile 50 3 1", [1], { percentile: (sorted) => sorted[0] }, undefined],
    ["summarize 1 2", [1, 2, 1, 1.5], { summary: [50, 99, 50] }, undefined],
    ["summarize 1 2", [1, 2, 1, 1.5], { summary: [50, 99, 50], max: () => 9 }, undefined],
    ["mean 1 2", [7], { mean: () => 7 }, undefined],
    ["mean 1 2", [Number.NaN], { mean: () => Number.NaN }, "close"],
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

test("a law asks nothing where its conditions are not met", async () => {
  const ask = () => Promise.reject(new Error("asked"));
  expect(await judgeLaw(ask, "no-loss", parseRequest("simulate 1 0.5 2 100 2 9 1 1"), ON_GO)).toBeUndefined();
});

test("a broken law is wrong, with every request that the law made and the last answer", async () => {
  const ask = asking(build([DELIVERY, "arrival", "percentile(samples, 99)", "0"]));
  const order = (asker, run) => judgeLaw(asker, "stream-order", run, ON_GO);
  expect(await order(ask, parseRequest("simulate 2 0.5 2 0 2 2 1 2"))).toBeUndefined();
  expect(await order(ask, parseRequest("simulate 2 0.5 2 0 2 2 1 1"))).toMatchObject({
    verdict: "wrong",
    stage: "delivery",
    actual: Float64Array.of(17, 1),
  });
  const { requests, expected, index } = await judgeLaw(ask, "summary", parseRequest("mean 1 2"), ON_GO);
  expect(requests.map(formatRequest)).toEqual([
    "percentile 50 1 2",
    "percentile 99 1 2",
    "percentile 100 1 2",
    "mean 1 2",
    "summarize 1 2",
  ]);
  expect([expected, index]).toEqual([[1, 2, 2, 1.5], 1]);
});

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
      stage: "draws",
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

describe("other draws", () => {
  const LONG = "simulate 7 0.3 2 1 2 2000 1 1";

  test.each([
    ["that begin late", { generator: "goInBlocks" }, LONG, "setting", "draws"],
    ["that begin within one message", { generator: "goInBlocks" }, "simulate 7 0.9999 2 0 2 2 1 1", "setting", "draws"],
    [
      "that are nearly Go's, on some seeds",
      { generator: "goSkewedBelowZero" },
      "simulate -7 0.3 2 1 2 9 1 1",
      "seed",
      "seeding",
    ],
  ])("%s are equivalent", async (_, kind, line, departure, stage) => {
    expect(await judged(build([], kind), line)).toMatchObject({
      verdict: "equivalent",
      departure,
      stage,
      requests: [line],
      source: "go",
    });
  });

  test.each([
    ["jitter that is short on every seed", ["draw() * jitterMs", "draw() * jitterMs * 0.9"], LONG],
    [
      "one late message without jitter",
      ["draw() * jitterMs", "draw() * jitterMs * (i !== 1500)"],
      LONG.replace(/1$/, "2000"),
    ],
    [
      "a last message without jitter",
      ["draw() * jitterMs", "draw() * jitterMs * (i < 900 || i < count - 1)"],
      LONG.replace(/1$/, "2000"),
    ],
    ["a loss rate that is a little off", ["draw() < lossRate", "draw() < lossRate * 1.002"], LONG],
  ])("are no excuse for %s", async (_, edits, line) => {
    expect(await judged(build(edits), line)).toMatchObject({ verdict: "wrong", source: "go" });
  });

  test("that are not the same twice are wrong", async () => {
    const port = build([SEED, "goRandom(BigInt(seed < 0 ? (kept.n = (kept.n ?? 0) + 1) : seed))"]);
    expect(await judged(port, "simulate -7 0.3 2 1 2 9 1 1")).toMatchObject({
      verdict: "wrong",
      stage: "state",
      departure: "seed",
    });
  });

  test("than a port's own `random` gives have no expected delays", async () => {
    const port = build([LOOP, `if (lossRate > 0.7) draw(); ${LOOP}`], OFFERING);
    expect(await judged(port, "simulate 7 0.8 2 1 2 9 1 1")).toMatchObject({
      verdict: "equivalent",
      departure: "setting",
      stage: "draws",
      expected: undefined,
    });
  });

  test("in `random` are excused only where a run has them too", async () => {
    const inBlocks = build([], { generator: "goInBlocks" });
    expect((await judged(inBlocks, "random 7 2000")).verdict).toBe("equivalent");
    expect(await judged({ ...build([]), random: inBlocks.random }, "random 7 2000")).toMatchObject({
      verdict: "wrong",
      index: 1499,
    });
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

describe("a port with its own generator", () => {
  const judgedAs = async (port, testCase) => (await attempt(testCase, asking(port), ON_GO)).failure;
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
      stage: "draws",
      message: expect.stringMatching(/^Of 100 seeds .*, 100 lose message 0 exactly when/),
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
    expect(failure && [failure.verdict, failure.stage, failure.message, failure.requests.length]).toEqual(
      message && ["wrong", "draws", expect.stringMatching(message), 1],
    );
  });

  test("must give a second start the answer of the first, to within rounding", async () => {
    const request = parseRequest("simulate 1 0 2 0 2 2 0 2");
    const again = (answer) => judgedAs(build([]), { kind: "second start", request, answer });
    expect([await again([1, 1]), await again([1, 1 + EPSILON])]).toEqual([undefined, undefined]);
    expect(await again([1.001, 1])).toMatchObject({ verdict: "wrong", index: 0 });
    expect(await again([1, 1.001])).toMatchObject({
      verdict: "wrong",
      stage: "state",
      index: 1,
      requests: [request],
      message: expect.stringContaining("Two starts"),
    });
  });

  test("has the step of its jitter measured only when deep", async () => {
    const stepAt = async (generator, depth) =>
      (await identifyDraws(asking(build([], { generator, random: false })), depth, 1)).step;
    expect([await stepAt("rand15", "normal"), await stepAt("rand15", "deep")]).toEqual([1, 2 ** -15]);
    expect(await stepAt("mulberry", "deep")).toBeLessThan(1e-7);
  });
});
