// A property that never meets a blocked message proves nothing about blocking.
import fc from "fast-check";
import { expect, test } from "vitest";
import { lowJitterRuns, manyStreamRuns, runs, samplings, WHOLE_DOMAIN } from "../src/laws/arbitraries.ts";
import { goDraws } from "../src/model/draws.ts";
import { traceOn } from "../src/model/trace.ts";
import { model, seed } from "./settings.ts";

const sample = (inputs, numRuns = 2000) => fc.sample(inputs(WHOLE_DOMAIN), { seed, numRuns });
const SAMPLED = {
  runs: sample(runs),
  gaps: sample(lowJitterRuns),
  samples: sample(samplings),
  crowds: sample(manyStreamRuns, 200),
};

function blocks(run) {
  const unblocked = model.simulate(run, run.count);
  return model.simulate(run, run.streams).some((delay, i) => delay > unblocked[i]);
}

// Each floor is at most half of the share that the arbitraries give, so that any seed passes.
test.each([
  ["runs", 25, "block", blocks],
  ["runs", 15, "block on several streams", (run) => run.streams > 1 && blocks(run)],
  [
    "runs",
    15,
    "retransmit a message three times",
    (run) => traceOn(() => goDraws(run.seed), run).retries.some((k) => k > 2),
  ],
  ["runs", 2, "lose nothing", (run) => run.lossRate === 0],
  ["runs", 8, "have streams below 1", (run) => run.streams < 1],
  ["runs", 2, "have a factor of 0", (run) => run.rtoFactor === 0],
  ["runs", 5, "have a factor below 0", (run) => run.rtoFactor < 0],
  ["runs", 5, "have jitter of 0", (run) => run.jitterMs === 0],
  ["runs", 5, "have jitter below 0", (run) => run.jitterMs < 0],
  ["runs", 0.5, "have no messages", (run) => run.count === 0],
  ["runs", 8, "have a negative seed", (run) => run.seed < 0],
  ["runs", 8, "have a seed past 2^53", (run) => run.seed > 2n ** 53n || run.seed < -(2n ** 53n)],
  ["runs", 1, "have a seed that Go reads as 0", (run) => BigInt(run.seed) % 2147483647n === 0n],
  ["runs", 2, "have a huge or tiny round trip", (run) => run.rttMs > 0 && Math.abs(Math.log10(run.rttMs)) > 100],
  [
    "gaps",
    5,
    "have jitter equal to the gap",
    (run) => run.jitterMs > 0 && run.jitterMs === run.streams * run.intervalMs,
  ],
  ["samples", 5, "have ties", ({ samples }) => new Set(samples).size < samples.length],
  ["samples", 2, "are empty", ({ samples }) => samples.length === 0],
  ["samples", 10, "have both signs", ({ samples }) => samples.some((x) => x < 0) && samples.some((x) => x > 0)],
  ["samples", 10, "have p on a rank", ({ samples, p }) => samples.length > 1 && ((p * samples.length) / 100) % 1 === 0],
  ["samples", 4, "have p at or below 0", ({ p }) => p <= 0],
  ["samples", 3, "have p above 100", ({ p }) => p > 100],
  ["crowds", 15, "block", blocks],
])("of the %s, at least %d percent %s", (kind, floor, _, reaches) => {
  expect((100 * SAMPLED[kind].filter(reaches).length) / SAMPLED[kind].length).toBeGreaterThanOrEqual(floor);
});
