// What a finding says.
import { describe, expect, test } from "vitest";
import { byLaw, editsOf, explained, GO, OFFERING, OWN, upTo } from "./explained.ts";
import { ARRIVAL, DELIVERY, JITTER, LOOP, MEAN, RANK, SEED, SENT, STREAM } from "./zoo/faulty.ts";

async function onlyFinding(...args) {
  const { findings } = await explained(...args);
  expect(findings).toHaveLength(1);
  return findings[0];
}

const GROWING = [LOOP, "for (let k = 1; draw() < lossRate; k++) attempt += k * timeout;"];

describe("a description is given where it predicts the port's answers", () => {
  test.each([
    [[ARRIVAL, "attempt + rttMs / 4 + jitter"], "a delay is 0.25 × RTT."],
    [[ARRIVAL, `${ARRIVAL} + 3`], "a delay is RTT / 2 + 3 ms."],
    [editsOf("has jitter a tenth short"), "Jitter adds 0.9 × draw × jitter"],
    [["draw() * jitterMs", "draw() / jitterMs"], "Jitter adds draw / jitter"],
    [["draw() * jitterMs", "draw() + jitterMs"], "Jitter adds draw + jitter"],
    [GROWING, "1 timeout to a delay, the second 2"],
    [["+= timeout", "+= timeout + 1"], "A loss adds rtoFactor × RTT + 1 ms"],
    [["+= timeout", "-= timeout"], "A loss adds -1 × rtoFactor × RTT"],
    [["attempt = sent", "attempt = sent + (lossRate > 0 ? timeout : 0)"], "one timeout more than it has losses"],
    [[MEAN, `Math.round(${MEAN})`], "The mean is rounded to a whole number"],
    [[MEAN, "percentile(samples, 50)"], "The mean is P50"],
    [["samples.reduce(", "samples.slice(0, -1).reduce("], "the sum without the last sample"],
    [editsOf("summarises P95"), "The summary's p99 is P95"],
    [
      ["(samples, 50)", "(samples, 1e2)", "max: percentile(samples, 100)", "max: percentile(samples, 50)"],
      "are swapped",
    ],
  ])("%j", async (edits, words) => {
    expect(await onlyFinding(edits)).toMatchObject({ cause: null, message: expect.stringContaining(words) });
  });

  test("even where the fault hides that the draws are Go's", async () => {
    const statistic = byLaw("randomness", "simulate 7 0.4 60 10 2 3000 16 3000");
    expect((await onlyFinding([JITTER, "0"], GO, [statistic])).message).toMatch(/^Jitter adds nothing/);
  });
});

describe("with no description, a finding says what its answer shows, and no more", () => {
  test.each([
    [[RANK, "Math.ceil(p / 100) * sorted.length"], /^P50 is 2, not 1\.$/],
    [[DELIVERY, `i === 1 ? arrival : ${DELIVERY}`], /^Message 1 does not wait for message 0, /],
    [[STREAM, `streams === 2 ? 0 : ${STREAM}`], /^Message 1 is delivered together with message 0, which is on another/],
    // Half of it is right for one sample of 0.5, and so is leaving a sample out.
    [[MEAN, `${MEAN} ** 2`], /^The mean is [\d.]+, not [\d.]+\.( |$)/],
  ])("%j", async (edits, message) => {
    expect(await onlyFinding(edits)).toMatchObject({ cause: null, message: expect.stringMatching(message) });
  });

  test("with a name for each number of a summary", async () => {
    expect(await onlyFinding(["percentile(samples, 99)", "percentile(samples, 99) + 1"])).toMatchObject({
      names: ["p50", "p99", "max", "mean"],
      expected: [1, 1, 1, 1],
      actual: [1, 2, 1, 1],
    });
  });

  test("and says so where the expected values are the port's own", async () => {
    const twice = byLaw("repeatable", "simulate 7 0.3 60 10 2 9 16 1");
    expect((await onlyFinding(editsOf("seeds once"), GO, [twice])).basis).toMatch(/^the port's own earlier answers/);
  });

  test("and what its expected values rest on", async () => {
    expect((await onlyFinding(GROWING, OFFERING)).basis).toBe("the port's own draws");
    expect((await onlyFinding([DELIVERY, "arrival"], OWN)).basis).toBe("the port's own losses and jitter");
  });
});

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

describe("a failing run is a table", () => {
  test("of the reference's arrival and delivery beside the port's delay", async () => {
    // Seed 2 loses the first message four times at 0.5, and not the second.
    expect(await onlyFinding([DELIVERY, "arrival"])).toMatchObject({
      requests: ["simulate 2 0.5 2 0 2 2 1 1"],
      messages: [
        { message: 0, stream: 0, sent: 0, lost: 4, arrives: 17, delivered: 17, delay: 17, actual: 17, wrong: false },
        { message: 1, stream: 0, sent: 1, lost: 0, arrives: 2, delivered: 17, delay: 16, actual: 1, wrong: true },
      ],
      nearest: null,
    });
  });

  test("of the few messages that matter, where it is long", async () => {
    const edits = [SENT, `${SENT} if (i === 600) lastDelivery.clear();`];
    const { messages, offset } = await onlyFinding(edits, GO, ["simulate 1 0.5 60 0 2 2000 0.1 1"]);
    expect([messages.map(({ message }) => message), offset]).toEqual([[598, 599, 600], 598]);
  });
});

test.each([
  [
    ["draw() * jitterMs", "draw() * Math.min(jitterMs, 475)"],
    "simulate 1 0 2 900 2 9 1 1",
    "Jitter 475 passes and 476 fails.",
    "simulate 1 0 2 475 2 1 1 1",
  ],
  [
    ["rttMs / 2", "rttMs / 2 + (i >= 700)"],
    "simulate 1 0 2 0 2 900 1 1",
    "700 messages pass and 701 fail.",
    "simulate 1 0 2 0 2 700 1 701",
  ],
  [
    [STREAM, `streams === 2 ? 0 : ${STREAM}`],
    "simulate 1 0 2 0 2 9 9 2",
    "1 stream passes and 2 fail.",
    "simulate 2 0.5 2 0 2 2 1 1",
  ],
  [
    [MEAN, `samples.length > 12 ? 0 : ${MEAN}`],
    `mean ${upTo(50)}`,
    "12 samples pass and 13 fail.",
    "mean 1 2 3 4 5 6 7 8 9 10 11 12",
  ],
])("the nearest request that passes shows a threshold: %j", async (edits, line, sentence, nearest) => {
  expect(await onlyFinding(edits, GO, [line])).toMatchObject({ nearest, message: expect.stringContaining(sentence) });
});

describe("a cause is named", () => {
  test.each([
    [
      "rank-not-ceiling",
      [RANK, "((x) => (x % 1 === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)))((p / 100) * sorted.length)"],
    ],
    ["float32", editsOf("computes in float32")],
    ["interpolated", editsOf("interpolates")],
    ["sorted-as-text", editsOf("sorts as text")],
    ["mean-n-minus-one", editsOf("divides by n - 1")],
    ["changes-input", editsOf("sorts its caller's samples for a summary")],
    ["streams-in-blocks", editsOf("fills streams one by one")],
    ["blocks-on-arrival", editsOf("remembers arrivals")],
    ["timeout-floor", editsOf("has TCP's least timeout")],
    ["whole-milliseconds", editsOf("halves the round trip in integers")],
  ])("where it predicts the port's answers: %s", async (cause, edits) => {
    expect((await onlyFinding(edits)).cause).toBe(cause);
  });

  test.each([
    ["seed-ignored", "ignores the seed", byLaw("seed-matters", "simulate 7 0 2 1 2 9 1 1")],
    ["jitter-reuses-draw", "reuses the loss draw", byLaw("randomness", "simulate 7 0.4 60 10 2 3000 16 3000")],
  ])("where a law finds it: %s", async (cause, name, testCase) => {
    expect((await onlyFinding(editsOf(name), GO, [testCase])).cause).toBe(cause);
  });

  test.each([
    [
      "a coarse threshold that happens to lose a tie",
      ["draw() < lossRate", "Math.floor(draw() * 2 ** 20) <= lossRate * 2 ** 20 && lossRate > 0"],
      "simulate 42 0.3730283610466326 2 0 2 1 1 1",
    ],
    [
      "an error that only the wider bound of a variant would cover",
      ["rttMs / 2", "Number(rttMs.toPrecision(15)) / 2"],
      "simulate 1 0 1.0000000000000044 0 2 1 0 1",
    ],
    [
      "a rank that agrees with a known one up to 100 samples",
      ["percentile(samples, 99)", "samples.toSorted((a, b) => a - b).at(Math.trunc(samples.length * 0.99) - 1) ?? 0"],
      "summarize 2 1",
    ],
  ])("never for %s", async (_, edits, line) => {
    expect((await onlyFinding(edits, GO, [line])).cause).toBeNull();
  });
});

describe("rounding", () => {
  test("is put in its part, which is still sound", async () => {
    const { findings, parts } = await explained([ARRIVAL, "attempt + (rttMs / 2 + jitter)"]);
    expect([findings, parts.jitter]).toMatchObject([[{ verdict: "close", part: "jitter" }], "sound"]);
  });

  test("by a last bit that is lost in text is named, and has no part", async () => {
    const lossy = (code) => `((x) => (String(x).length > 16 ? x * (1 + 2 ** -52) : x))(${code})`;
    const edits = ["delivery - sent", lossy("delivery - sent"), MEAN, lossy(MEAN)];
    expect(await onlyFinding(edits)).toMatchObject({ verdict: "close", cause: "number-text", part: null });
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
