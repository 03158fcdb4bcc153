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

describe("a run that does not fit", () => {
  async function sentFor(edits, line, standard = GO, kind = {}) {
    const sent = [];
    const failure = await compare(noting(build(edits, kind), sent), parseRequest(line), standard);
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
