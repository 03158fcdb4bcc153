import { describe, expect, test } from "vitest";
import { JITTER, LOOP, SEED, SENT } from "../../zoo/faulty.ts";
import { byLaw, editsOf, explained, GO, OFFERING, OWN, onlyFinding } from "./explained.ts";

describe("a fault in the losses that hides Go's draws from the checks is shown on them all the same", () => {
  test.each([
    [["delivery - sent", "delivery - attempt"], /^A loss adds nothing to the delay/, 1],
    [
      [
        SENT,
        `${SENT} if (i === 0) kept.wait = timeout;`,
        "+= timeout",
        "+= Math.min(kept.wait *= 2, 32 * timeout) / 2",
      ],
      /^Message 0/,
      61,
    ],
  ])("%j", async (edits, message, actual) => {
    const { findings, parts } = await explained(edits, GO, [
      byLaw("randomness", "simulate 7 0.4 60 10 2 3000 16 3000"),
    ]);
    expect(findings).toMatchObject([
      { part: "retransmission", message: expect.stringMatching(message), messages: [{ lost: 4, delay: 17, actual }] },
    ]);
    expect(parts).toMatchObject({ generator: "sound", jitter: "sound" });
  });
});

describe("other draws", () => {
  const NEGATIVE = "simulate -77 0.3 60 10 2 24 16 2";
  const LONG = "simulate 1 0.3 60 10 2 5000 16 2";
  const KEEP = 'To keep the port\'s draws, pass `{ require: "equivalent" }`.';

  test.each([
    [{ generator: "go24" }, [], /^Draw 0 of seed 1 .* 0.6046602725982666, and Go's is 0.6046602879796196\.$/],
    [{ generator: "goMistyped" }, [], /^Draw 40 of seed 1 is the first that is not Go's/],
    [{ generator: "goWithSlot300Off" }, [LONG], /^Draw 33 of seed 1 /],
    [{ generator: "goSkewedBelowZero" }, [NEGATIVE], /^Draw 0 of seed -1 .* Seed 0 passes and -1 fails\.$/],
    [OFFERING, [], /^Draw 0 of seed 1 /],
  ])("of %j are told from the first that differs", async (kind, more, message) => {
    expect(await onlyFinding([], kind, more)).toMatchObject({
      verdict: "equivalent",
      part: "generator",
      message: expect.stringMatching(message),
      advice: `docs/porting.md gives Go's generator, step by step. ${KEEP}`,
    });
  });

  test("of a port that does not answer `random` may lie in its generator or in the order", async () => {
    expect((await onlyFinding([], OWN)).advice).toMatch(/Go's generator, and the order.*`random`/);
  });

  test.each([
    [[SEED, "goRandom(BigInt(seed) ^ 1n)"]],
    [[LOOP, `if (lossRate > 0.5) draw(); ${LOOP}`]],
    [[LOOP, `draw(); ${LOOP}`]],
  ])("do not send a port whose `random` is Go's to the generator: %j", async (edits) => {
    expect(await onlyFinding(edits)).toMatchObject({
      message: expect.stringContaining("draws of `random` for seed 1 are Go's"),
      advice: `docs/porting.md gives the order in which the model takes its draws. ${KEEP}`,
    });
  });

  test.each([
    [[JITTER, "draw() * Math.max(jitterMs, 0)"], "jitter-always-drawn"],
    [[JITTER, "first", SENT, `${SENT} const first = ${JITTER};`], "jitter-drawn-first"],
  ])("are named where they come of a known order: %j", async (edits, cause) => {
    expect(await onlyFinding(edits)).toMatchObject({ verdict: "equivalent", cause });
  });

  test("have their own finding beside a fault in a statistic, which hides nothing in `simulate`", async () => {
    const { findings, parts } = await explained(editsOf("rounds the rank"), OWN);
    expect(findings).toMatchObject([{ cause: "rank-not-ceiling" }, { verdict: "equivalent", part: "generator" }]);
    expect(parts).toMatchObject({ generator: "faulty", jitter: "sound", delivery: "sound" });
  });
});
