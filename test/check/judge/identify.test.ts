import { describe, expect, test } from "vitest";
import { measureClockOrigin } from "../../../src/check/judge/clock-origin.ts";
import { identifyDraws } from "../../../src/check/judge/identify.ts";
import { firstDraws } from "../../../src/model/go-random.ts";
import { build, GENERATORS } from "../../zoo/build.ts";
import { DELIVERY, JITTER, LOOP, SEED, SENT, STREAM } from "../../zoo/faulty.ts";
import { asking, identify, judged, OFFERING, OWN, right } from "./judged.ts";
import { changingDraws, noting } from "./probed.ts";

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
    ["Go's top 24 bits", right("Go's top 24 bits"), "reported"],
    [
      "jitter first",
      build([`const jitter = ${JITTER};`, "", SENT, `${SENT} const jitter = ${JITTER};`], { random: false }),
      "inferred",
    ],
    ["mirrored losses", build(["draw() < lossRate", "1 - draw() <= lossRate"]), "inferred"],
    ["another generator", build([], OWN), "inferred"],
    ["another, with `random`", build([], OFFERING), "reported"],
    ["another, spent otherwise", right("all jitter drawn first"), "inferred"],
    ["events", right("event-driven"), "unknown"],
    ["no chance at all", build([LOOP, "", JITTER, "0"], OWN), "unknown"],
  ])("%s", async (_, port, source) => {
    expect(await identify(asking(port))).toMatchObject({ source, offersRandom: "random" in port });
  });

  test("a generator's step is measured from its draws", async () => {
    expect((await identify(asking(build([], { generator: "rand15" })))).resolution).toBe(2 ** -15);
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
      part: "generator",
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
      message: expect.stringContaining("RTT of 0.3730283610466326, the delay is 0.18651418052331634"),
      requests: ["simulate 1 0 0.3730283610466326 0 2 1 0 1"],
    });
  });
});

describe("a generator that starts as Go's does", () => {
  const sourceOf = async (edits, kind = { random: false }) =>
    (await identifyDraws(noting(build(edits, kind)), "quick", 1)).source;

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
  const profile = await identifyDraws(noting(build([])), depth, 3);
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
  expect((await identifyDraws(noting(port), "deep", 1)).resolution).toBe(1);
});
