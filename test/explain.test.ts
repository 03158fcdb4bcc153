// What a finding says.
import { describe, expect, test } from "vitest";
import { byLaw, editsOf, explained, GO, OFFERING, OWN, upTo } from "./explained.ts";
import { ARRIVAL, DELIVERY, JITTER, LOOP, MEAN, PICK, RANK, SEED, SENT, STREAM } from "./zoo/faulty.ts";

async function onlyFinding(...args) {
  const { findings } = await explained(...args);
  expect(findings).toHaveLength(1);
  return findings[0];
}

const GROWING = [LOOP, "for (let k = 1; draw() < lossRate; k++) attempt += k * timeout;"];

describe("a description is given where it predicts the port's answers", () => {
  test.each([
    [[ARRIVAL, "attempt + rttMs / 4 + jitter"], "a message takes 0.25 × RTT in the port"],
    [[ARRIVAL, `${ARRIVAL} + 3`], "a message takes RTT / 2 + 3 ms in the port"],
    [editsOf("has jitter a tenth short"), "The port adds 0.9 × draw × jitter"],
    [["draw() * jitterMs", "draw() / jitterMs"], "The port adds draw / jitter"],
    [["draw() * jitterMs", "draw() + jitterMs"], "The port adds draw + jitter"],
    [GROWING, "waits 1, then 2, then 3 timeouts"],
    [["+= timeout", "+= timeout + 1"], "waits rtoFactor × RTT + 1 ms"],
    [["+= timeout", "-= timeout"], "waits -1 × rtoFactor × RTT"],
    [["attempt = sent", "attempt = sent + (lossRate > 0 ? timeout : 0)"], "one timeout more than it has losses"],
    [[MEAN, `Math.round(${MEAN})`], "rounds the mean to a whole number"],
    [[MEAN, "percentile(samples, 50)"], "gives P50 for the mean"],
    [["samples.reduce(", "samples.slice(0, -1).reduce("], "leaves the last sample out of the sum"],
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
    expect((await onlyFinding([JITTER, "0"], GO, [statistic])).message).toMatch(/^The port adds no jitter/);
  });
});

describe("with no description, a finding says what its answer shows, and no more", () => {
  test.each([
    [
      [PICK, `p === 50 && sorted.length % 2 === 0 ? (${PICK} + sorted[rank]) / 2 : ${PICK}`],
      /^P50 is 1.5, which is the mean of ranks 1 and 2, where the reference takes rank 1\./,
    ],
    [[RANK, `${RANK} + Number(p === 72)`], /^P72 is \d, which is rank \d, where the reference takes rank \d\./],
    [[DELIVERY, `i === 1 ? arrival : ${DELIVERY}`], /^Message 1 does not wait for message 0, /],
    [[STREAM, `streams === 2 ? 0 : ${STREAM}`], /^Message 1 is delivered together with message 0, which is on another/],
    // Half of it is right for one sample of 0.5, and so is leaving a sample out.
    [[MEAN, `${MEAN} ** 2`], /^The mean is [\d.]+, not [\d.]+\.( |$)/],
    [["percentile(samples, 99)", "percentile(samples, 99) + 1"], /where the port's own `percentile` gives 1\./],
  ])("%j", async (edits, message) => {
    expect(await onlyFinding(edits)).toMatchObject({ cause: null, message: expect.stringMatching(message) });
  });

  test("and what its expected values rest on", async () => {
    expect((await onlyFinding(GROWING, OFFERING)).basis).toBe("the port's own draws");
    expect((await onlyFinding([DELIVERY, "arrival"], OWN)).basis).toBe("the port's own losses and jitter");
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

  test.each([
    [
      { generator: "go24" },
      [],
      /^Draw 0 of seed 1 .* 0.6046602725982666, and Go's is 0.6046602879796196\. .* top 24 bits/,
    ],
    [{ generator: "goMistyped" }, [], /^Draw 40 of seed 1 is the first that is not Go's: [^A]*$/],
    [{ generator: "goMistyped", random: false }, [], /^The jitter of message 20 is the first that is not Go's/],
    [{ generator: "goWithSlot300Off" }, [LONG], /^Draw 33 of seed 1 .* slot 300 alone/],
    [{ generator: "goSkewedBelowZero" }, [NEGATIVE], /^Draw 0 of seed -1 .* Seed 0 passes and -1 fails\.$/],
    [OFFERING, [], /^Draw 0 of seed 1 is the first that is not Go's: [^A]*$/],
    [OWN, [], /^The run is right on the port's own draws/],
  ])("of %j are told from the first that differs", async (kind, more, message) => {
    const finding = await onlyFinding([], kind, more);
    expect(finding).toMatchObject({
      verdict: "equivalent",
      part: "generator",
      message: expect.stringMatching(message),
    });
    expect(finding.advice).toBe(
      "Go's generator is `goRandom`, from holcheck. To keep the port's draws, pass `{ require: \"equivalent\" }`.",
    );
  });

  test.each([
    [[SEED, "goRandom(BigInt(seed) ^ 1n)"], null, "`random` gives Go's draws, but `simulate` does not use them."],
    [[LOOP, `if (lossRate > 0.5) draw(); ${LOOP}`], null, "Go's draws in other runs, but not in this one"],
    [[LOOP, `draw(); ${LOOP}`], null, "jitters are draws of Go's generator"],
    [[JITTER, "draw() * Math.max(jitterMs, 0)"], "jitter-always-drawn", "takes a jitter draw even where there is no"],
    [[JITTER, "first", SENT, `${SENT} const first = ${JITTER};`], "jitter-drawn-first", "draws the jitter before"],
  ])("that come of how a run spends them are told so: %j", async (edits, cause, words) => {
    expect(await onlyFinding(edits)).toMatchObject({
      verdict: "equivalent",
      cause,
      message: expect.stringContaining(words),
    });
  });

  test("stand behind a bug where they are a slip in Go's generator", async () => {
    const { findings } = await explained([DELIVERY, "arrival"], { generator: "go32" }, [
      "simulate 4294967296 0.3 60 10 2 9 1 9",
    ]);
    expect(findings).toMatchObject([
      { cause: "no-blocking" },
      { part: "generator", message: expect.stringContaining("Seed 2147483647 passes and 2147483648 fails.") },
    ]);
  });
});
