import { describe, expect, test } from "vitest";
import { compare } from "../../../src/check/judge/compare.ts";
import { formatRequest, parseRequest } from "../../../src/port/request.ts";
import { build } from "../../zoo/build.ts";
import { DELIVERY, LOOP, SEED } from "../../zoo/faulty.ts";
import { judged, OFFERING, OWN } from "./judged.ts";
import { GO, noting, on } from "./probed.ts";

describe("other draws", () => {
  const LONG = "simulate 7 0.3 2 1 2 2000 1 1";

  test.each([
    ["that begin late", { generator: "goInBlocks" }, LONG, "setting"],
    ["that begin within one message", { generator: "goInBlocks" }, "simulate 7 0.9999 2 0 2 2 1 1", "setting"],
    ["that are nearly Go's, on some seeds", { generator: "goSkewedBelowZero" }, "simulate -7 0.3 2 1 2 9 1 1", "seed"],
  ])("%s are equivalent", async (_, kind, line, departure) => {
    expect(await judged(build([], kind), line)).toMatchObject({
      verdict: "equivalent",
      departure,
      part: "generator",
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
      isStateBug: true,
      departure: "seed",
    });
  });

  test("than a port's own `random` gives have no expected delays", async () => {
    const port = build([LOOP, `if (lossRate > 0.7) draw(); ${LOOP}`], OFFERING);
    expect(await judged(port, "simulate 7 0.8 2 1 2 9 1 1")).toMatchObject({
      verdict: "equivalent",
      departure: "setting",
      part: "generator",
      kind: "violation",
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

describe("a run that does not fit", () => {
  async function sentFor(edits, line, judging = GO, kind = {}) {
    const sent = [];
    const failure = await compare(noting(build(edits, kind), sent), parseRequest(line), judging);
    return { failure, lines: sent.map(formatRequest) };
  }

  test("is put down to its seed where the port spends that seed's draws in another order", async () => {
    const edits = [LOOP, `if (seed === 7 && lossRate > 0.1) draw(); ${LOOP}`];
    const line = "simulate 7 0.5 2 1 2 9 1 9";
    expect((await sentFor(edits, line)).failure).toMatchObject({
      verdict: "equivalent",
      departure: "seed",
      part: "generator",
    });
    const offered = await sentFor(edits, line, on("reported", { resolution: 0 }), { generator: "mulberry" });
    expect(offered.failure).toMatchObject({ verdict: "equivalent", departure: "seed", part: "generator" });
  });

  test.each([
    ["takes no draws", ["rttMs / 2", "rttMs"], "simulate 7 0 2 0 2 9 1 1", GO, {}, 1],
    ["rests on the port's own delays", [DELIVERY, "arrival"], "simulate 7 0.5 2 1 2 9 1 1", on("inferred"), OWN, 2],
    ["has the usual draws on a second link", [DELIVERY, "arrival"], "simulate 7 0.5 2 1 2 9 1 1", GO, {}, 2],
    ["has impossible delays on a second link", ["rttMs / 2", "rttMs"], "simulate 7 0.5 2 1 2 9 1 1", GO, {}, 2],
  ])("and %s is wrong, with no more probes", async (_, edits, line, judging, kind, requests) => {
    const { failure, lines } = await sentFor(edits, line, judging, kind);
    expect([failure.verdict, lines.length]).toEqual(["wrong", requests]);
  });

  const onSeed7 = [LOOP, `if (seed === 7) draw(); ${LOOP}`];
  /** The loss rate, the jitter and the count of each request that was sent on these seeds. */
  async function probesOf(edits, line, seeds) {
    const runs = (await sentFor(edits, line)).lines
      .map(parseRequest)
      .filter(({ seed }) => seeds.includes(Number(seed)));
    return runs.map(({ lossRate, jitterMs, count }) => [lossRate, jitterMs, count].join(" "));
  }

  test.each([
    ["with jitter needs one probe, of 48 messages", "0.5 2 1 2 9", ["0.5 128 48"]],
    ["with none gets a second, at a loss rate of at most a half", "0.9 2 0 2 9", ["0.9 128 48", "0.5 0 48"]],
    ["with none and little loss gets enough messages to lose eight", "0.05 2 0 2 100", ["0.05 128 100", "0.05 0 160"]],
    ["at nearly certain loss gets as many messages as 300,000 attempts deliver", "0.9999 2 1 2 2", ["0.9999 128 29"]],
  ])("is tried on another seed: a run %s", async (_, link, probes) => {
    expect(await probesOf(onSeed7, `simulate 7 ${link} 1 1`, [201, 202, 203])).toEqual(probes);
  });

  test.each([
    [1000, 3],
    [1001, 1],
  ])("with %d messages is tried on %d other seeds, where the first is not followed", async (count, seeds) => {
    const edits = [LOOP, `if (lossRate === 0.5) draw(); ${LOOP}`];
    const probes = await probesOf(edits, `simulate 7 0.5 2 1 2 ${count} 1 1`, [201, 202, 203]);
    expect(probes.filter((probe) => probe.endsWith(` ${count}`))).toHaveLength(seeds);
  });

  test.each([
    // Between two margins of 8, it has a message for every two draws so far, and then 48 more.
    ["simulate 2 0 2 1 2 30 1 30", 20, 8 + 21 + 48 + 8],
    // Seed 2 loses its first message four times.
    ["simulate 2 0.5 2 1 2 30 1 30", 0, 8 + 1 + 2 + 48 + 8],
  ])("%s, wrong from message %d on, has its generator probed as far as that", async (line, first, count) => {
    const edits = ["const jitter =", `if (seed === 2 && i === ${first}) draw(); const jitter =`];
    expect(await probesOf(edits, line, [2])).toContain(`1e-9 128 ${count}`);
  });

  test("is not put down to its generator for a few messages with other jitter, or for impossible delays", async () => {
    const line = "simulate 7 0 2 1 2 90 1 90";
    const few = ["draw() * jitterMs", "draw() * jitterMs * (seed !== 7 || (i !== 60 && i !== 80))"];
    const impossible = [...few, "rttMs / 2", "rttMs / (lossRate === 1e-9 ? 1 : 2)"];
    for (const edits of [few, impossible]) expect((await sentFor(edits, line)).failure.verdict).toBe("wrong");
  });

  test("is not excused by a step of Go's generator", async () => {
    const edits = ["draw() < lossRate", "draw() < lossRate + 1e-9"];
    const { failure } = await sentFor(edits, "simulate 42 0.373028361 2 0 2 1 1 1", on("go", { resolution: 1e-6 }));
    expect(failure.verdict).toBe("wrong");
  });
});
