// How the checker finds out which draws a port takes. Mutation testing runs these, so they are quick.
import { describe, expect, test } from "vitest";
import { measureClockOrigin } from "../src/check/judge/clock-origin.ts";
import { compare } from "../src/check/judge/compare.ts";
import { follows } from "../src/check/judge/follows.ts";
import { identifyDraws } from "../src/check/judge/identify.ts";
import { predict } from "../src/check/judge/predict.ts";
import { PROBE, UNIDENTIFIED } from "../src/check/judge/profile.ts";
import { hangsOnThreshold } from "../src/check/judge/threshold.ts";
import { simulate } from "../src/index.ts";
import { firstDraws } from "../src/model/go-random.ts";
import { call } from "../src/port/call.ts";
import { unsupported } from "../src/port/connection.ts";
import { formatRequest, parseRequest } from "../src/port/request.ts";
import { build, GENERATORS } from "./zoo/build.ts";
import { DELIVERY, LOOP, SEED } from "./zoo/faulty.ts";

const on = (source, more = {}, depth = "normal") => ({ profile: { ...UNIDENTIFIED, source, ...more }, depth });
const GO = on("go");
const OWN = { generator: "mulberry", random: false };
const answering = (values) => async () => Float64Array.from(values);

/** Asks a port, and notes each request in `sent`. */
function asking(port, sent = []) {
  return async (request) => {
    sent.push(request);
    if (!port[request.name]) throw unsupported(request);
    return Float64Array.from(call(port, request));
  };
}

/** Edits that pass draw number `n`, whose value is `x`, through an expression. */
const changingDraws = (code) => [SEED, `((next, n) => () => ((x) => ${code})(next(), n++))(${SEED}, -1)`];

describe("a port follows some draws", () => {
  /** For a port on Go's draws whose delays pass through `change`. */
  function followsWith(fields, change, source = "go", depth = "normal") {
    const run = { ...PROBE, ...fields, streams: fields.count ?? PROBE.count };
    const port = { ...build([]), simulate: (config, streams) => change(simulate(config, streams)) };
    return follows(asking(port), run, source, on(source, {}, depth));
  }
  // On a probe's link, a delay is 256 + 1536 k + 128 u.
  const lossesIn = (fields) => simulate({ ...PROBE, ...fields }, 1e6).map((delay) => Math.floor(delay / 1536));
  const zeroAt = (i) => (delays) => delays.with(i, 0);

  test("where its first message is lost twelve times or more and has the right jitter, whatever comes after", async () => {
    const seedWith = (losses) => [...Array(999).keys()].find((seed) => lossesIn({ seed, lossRate: 0.9 })[0] === losses);
    const firstOnly = (off) => (delays) => delays.map((delay, i) => (i === 0 ? delay + off : 0));
    const twelve = { seed: seedWith(12), lossRate: 0.9 };
    const results = [
      followsWith(twelve, firstOnly(0)),
      followsWith(twelve, firstOnly(0.001)),
      followsWith({ ...twelve, jitterMs: 0 }, firstOnly(0)),
      followsWith({ ...twelve, seed: seedWith(11) }, firstOnly(0)),
    ];
    expect(await Promise.all(results)).toEqual([true, false, false, false]);
  });

  test("with no jitter, where it loses the first 16 messages that they lose, however late", async () => {
    const rare = { lossRate: 0.005, count: 8000, jitterMs: 0 };
    const lostIn = (fields) => [...lossesIn(fields).entries()].flatMap(([i, losses]) => (losses > 0 ? i : []));
    const results = [
      followsWith(rare, zeroAt(lostIn(rare)[15])),
      followsWith(rare, zeroAt(lostIn(rare)[16])),
      followsWith({ ...rare, jitterMs: 128 }, zeroAt(lostIn({ ...rare, jitterMs: 128 })[15])),
    ];
    expect(await Promise.all(results)).toEqual([false, true, true]);
  });

  test("of its own `random` only where it also keeps to them at the end of a run", async () => {
    const long = { count: 200 };
    const results = [
      followsWith(long, zeroAt(199), "offered"),
      followsWith(long, zeroAt(100), "offered"),
      followsWith(long, zeroAt(199), "go"),
    ];
    expect(await Promise.all(results)).toEqual([false, true, true]);
  });

  test("of its own `random` only where that can be asked for them, which depends on the depth", async () => {
    const asIs = (delays) => delays;
    const results = ["quick", "normal"].map((depth) => followsWith({ count: 5000 }, asIs, "offered", depth));
    expect(await Promise.all(results)).toEqual([false, true]);
    expect(await followsWith({ count: 3000 }, asIs, "offered", "quick")).toBe(true);
    expect(await follows(answering([1]), PROBE, "offered", GO)).toBe(false);
  });
});

describe("a generator that starts as Go's does", () => {
  const sourceOf = async (edits, kind = { random: false }) =>
    (await identifyDraws(asking(build(edits, kind)), "quick", 1)).source;

  test.each([
    ["goes astray for good within the first round of its slots", "n >= 200 ? 1 - x : x", "inferred"],
    ["is a little off from some draw on", "n >= 2000 ? x * (1 - 2 ** -20) : x", "inferred"],
    ["goes astray only after that round", "n >= 2000 ? 1 - x : x", "go"],
    ["goes astray and comes back", "n >= 200 && n < 400 ? 1 - x : x", "go"],
    ["comes back for its last three messages", "n >= 200 && n < 15994 ? 1 - x : x", "go"],
  ])("and %s", async (_, code, source) => {
    expect(await sourceOf(changingDraws(code))).toBe(source);
  });

  test("is still Go's where only some times are a little off", async () => {
    expect(await sourceOf(["draw() * jitterMs", "draw() * jitterMs * (rttMs < 100 ? 1 - 1e-6 : 1) * (1 - 1e-7)"])).toBe(
      "go",
    );
  });

  test("is not on its offered draws where `simulate` cuts the draws of `random` short", async () => {
    expect(await sourceOf(changingDraws("Math.floor(x * 2 ** 20) / 2 ** 20"), { generator: "mulberry" })).toBe(
      "inferred",
    );
  });
});

test.each([
  ["quick", 10, 10_000],
  ["normal", 24, 20_000],
])("at depth %s, loss rates are set against %d first draws, and the least of %d", async (depth, count, length) => {
  const profile = await identifyDraws(asking(build([])), depth, 3);
  // A port that cuts a draw to 53 bits must have the same one.
  const everySeventh = Array.from({ length: 120 }, (_, i) => 1 + ((3 + 7 * i) % 120));
  const seeds = everySeventh.filter((seed) => GENERATORS.go53(seed)() === GENERATORS.go(seed)()).slice(0, count);
  expect(profile.firstDraws).toEqual(seeds.map((seed) => ({ seed, draw: GENERATORS.go(seed)() })));
  const list = firstDraws(seeds[0], length);
  const [draw] = list.toSorted();
  expect(profile.leastDraw).toEqual({ seed: seeds[0], index: list.indexOf(draw), draw });
});

test("no step is read off delays that are impossible", async () => {
  const port = build(["rttMs / 2", "rttMs"], { generator: "rand15", random: false });
  expect((await identifyDraws(asking(port), "deep", 1)).step).toBe(1);
});

describe("losses are read off the delays of a variant", () => {
  const read = async (delays, variant) => {
    const run = { ...parseRequest("simulate 1 0.5 2 1 2 1 1 1"), count: delays.length, streams: delays.length };
    const { trace, failure } = await predict(answering(delays), run, "inferred", { ...GO, variant });
    return failure?.message ?? [[...trace.retries], [...trace.jitters]];
  };

  test("whose waits differ", async () => {
    const squares = { wait: (_, k) => 1536 * k * k };
    const losses = [0, 1, 2, 3, 7, 144];
    expect(
      await read(
        losses.map((k) => 256 + 1536 * k * k + 64),
        squares,
      ),
    ).toEqual([losses, losses.map(() => 0.5)]);
    expect((await read([256 + 1536 * 4 - 1e-12], squares))[0]).toEqual([2]);
    expect(await read([256 + 1536 * 4 - 2], squares)).toContain("a stream to itself");
    expect(await read([256 + 1536 * 145 ** 2], squares)).toContain("as long as 145 timeouts");
  });

  test("whose delivery adds to them", async () => {
    const deliver = (delays) => delays.map((delay, i) => delay + 10_000 * i);
    expect(await read([256, 10_000 + 256 + 1536], { deliver })).toEqual([
      [0, 1],
      [0, 0],
    ]);
  });
});

describe("a run that does not fit", () => {
  async function sentFor(edits, line, standard = GO, kind = {}) {
    const sent = [];
    const failure = await compare(asking(build(edits, kind), sent), parseRequest(line), standard);
    return { failure, lines: sent.map(formatRequest) };
  }

  test("is put down to its seed where the port spends that seed's draws in another order", async () => {
    const edits = [LOOP, `if (seed === 7 && lossRate > 0.1) draw(); ${LOOP}`];
    const line = "simulate 7 0.5 2 1 2 9 1 9";
    expect((await sentFor(edits, line)).failure).toMatchObject({
      verdict: "equivalent",
      departure: "seed",
      stage: "seeding",
    });
    const offered = await sentFor(edits, line, on("offered", { step: 0 }), { generator: "mulberry" });
    expect(offered.failure).toMatchObject({ verdict: "equivalent", departure: "seed", stage: "draws" });
  });

  test.each([
    ["takes no draws", ["rttMs / 2", "rttMs"], "simulate 7 0 2 0 2 9 1 1", GO, {}, 1],
    ["rests on the port's own delays", [DELIVERY, "arrival"], "simulate 7 0.5 2 1 2 9 1 1", on("inferred"), OWN, 2],
    ["has the usual draws on a second link", [DELIVERY, "arrival"], "simulate 7 0.5 2 1 2 9 1 1", GO, {}, 2],
    ["has impossible delays on a second link", ["rttMs / 2", "rttMs"], "simulate 7 0.5 2 1 2 9 1 1", GO, {}, 2],
  ])("and %s is wrong, with no more probes", async (_, edits, line, standard, kind, requests) => {
    const { failure, lines } = await sentFor(edits, line, standard, kind);
    expect([failure.verdict, lines.length]).toEqual(["wrong", requests]);
  });

  test("is not excused by a step of Go's generator", async () => {
    const edits = ["draw() < lossRate", "draw() < lossRate + 1e-9"];
    const { failure } = await sentFor(edits, "simulate 42 0.373028361 2 0 2 1 1 1", on("go", { step: 1e-6 }));
    expect(failure.verdict).toBe("wrong");
  });
});

describe("`random`", () => {
  const judged = (port, standard) => compare(asking(port), parseRequest("random 7 2"), standard);

  test("is not held to Go's draws where the port has its own", async () => {
    expect(await judged(build([], { generator: "mulberry" }), on("offered"))).toBeUndefined();
  });

  test("is held to the unit interval, with 1 let through", async () => {
    expect(await judged({ random: () => [0, 1] }, on("offered"))).toBeUndefined();
    for (const standard of [GO, on("offered")]) {
      expect((await judged({ random: () => [0, 1.5] }, standard)).message).toBe("Draw 1 is outside [0, 1).");
    }
  });

  test("is wrong where the run on its seed is only rounded otherwise", async () => {
    const rounded = build(["delivery - sent", "(delivery - sent) * (1 + 2 ** -52)"]);
    expect(await judged({ ...rounded, random: () => [0.5, 0.5] }, GO)).toMatchObject({
      verdict: "wrong",
      stage: "draws",
    });
  });
});

test.each([
  ["a draw just below the rate", [0.45, 0.9, 0.9, 0.9], 0.5, true],
  ["a draw just above the rate", [0.9, 0.55, 0.9, 0.9], 0.5, true],
  ["a last draw just above the rate, so that the list runs out", [0.9, 0.55], 0.5, true],
  ["no draw near the rate", [0.1, 0.9, 0.9, 0.9], 0.5, false],
  ["a draw near a rate that cannot go lower", [0.01, 0.9, 0.9, 0.9], 0.05, false],
  ["a draw near a rate that can go to 0", [0.01, 0.9, 0.9, 0.9], 0.1, true],
  ["a draw near a rate that cannot go higher", [0.95, 0.95, 0.95], 0.9, false],
])("whether a run hangs on a threshold that moves by 0.1: %s", async (_, list, lossRate, hangs) => {
  const run = { ...parseRequest("simulate 1 0.5 2 0 2 2 1 1"), lossRate };
  const prediction = await predict(answering(list), run, "offered", GO);
  expect(hangsOnThreshold({ run, prediction }, 0.1)).toBe(hangs);
  expect(hangsOnThreshold({ run, prediction: { ...prediction, draws: undefined } }, 0.1)).toBe(false);
});

test.each([
  ["is right", (trip) => trip],
  ["is far off", () => 1],
  ["is not a number", () => Number.NaN],
  ["is off by more than its own last bit", (trip) => trip + 2 ** -20],
  ["is rounded as on a clock below the trip itself", (trip) => trip + 2 ** -63],
  ["is rounded as on a clock beyond the working range", (trip) => 2 ** 42 + trip - 2 ** 42],
])("a first trip that %s shows no clock, and no more is asked", async (_, answer) => {
  const sent = [];
  const origin = await measureClockOrigin(asking({ simulate: ({ rttMs }) => [answer(rttMs / 2)] }, sent));
  expect([origin, sent.length]).toEqual([0, 1]);
});
