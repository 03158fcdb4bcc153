import { describe, expect, test } from "vitest";
import { ARRIVAL, JITTER, LOOP, MEAN } from "../../zoo/faulty.ts";
import { byLaw, editsOf, GO, onlyFinding } from "../explain/explained.ts";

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
