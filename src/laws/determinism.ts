// Laws about which inputs an answer must depend on, and which it must not.
import { type Implementation, SUMMARY_FIELDS, SUMMARY_PERCENTILES } from "../model/functions.ts";
import type { LawResult, Run, Sampling } from "./law.ts";
import { delaysOf, firstBreach, firstMismatch, pick, withStreamPerMessage } from "./law.ts";
import { sameStatistic } from "./percentile.ts";
import type { Tolerance } from "./tolerance.ts";

/** The same run gives the same delays, within tolerance: a JIT compiler may change the rounding between calls. */
export async function testRepeatable(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const [first, second] = await delaysOf(port, run, run);
  const slack = tolerance.slack(run, first);
  return firstBreach(
    run.count,
    (i) => Object.is(first[i], second[i]) || Math.abs(first[i] - second[i]) <= slack(i, 0),
    (i) => `The same request, sent twice, gives two delays for message ${i}.`,
    first,
  );
}

/** The same samples give the same statistics. */
export async function testSameStatistics(port: Implementation, input: Sampling, tolerance: Tolerance): LawResult {
  const { samples, p } = input;
  const summaryValues = async (): Promise<number[]> => {
    const summary = await port.summarize(samples);
    return SUMMARY_FIELDS.map((field) => summary[field]);
  };
  const { ps, ask } = pick<{ ps: number[]; ask: () => Promise<number[]> }>(input, [
    { ps: [], ask: async () => [await port.mean(samples)] },
    { ps: [p], ask: async () => [await port.percentile(samples, p)] },
    { ps: SUMMARY_PERCENTILES, ask: summaryValues },
  ]);
  const [first, second] = await Promise.all([ask(), ask()]);
  return firstBreach(
    first.length,
    (i) => Object.is(first[i], second[i]) || sameStatistic(samples, ps[i], first[i], second[i], tolerance),
    () => "The same request, sent twice, gives two answers.",
    first,
  );
}

/** A shorter run is a prefix of a longer one. */
export async function testPrefix(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const count = Math.min(run.count, Math.max(pick(run, [1, run.count >> 1, run.count - 1]), 1));
  const [long, short] = await delaysOf(port, run, { ...run, count });
  const slack = tolerance.slack(run, long);
  const message = (i: number) => `The delay of message ${i} depends on how many messages follow it.`;
  return firstMismatch(short, Array.from(long).slice(0, count), (i) => slack(i, 0), message);
}

/** In a run from `toCoinFlipRun`, delays that differ by at most this many ms count as equal. */
const SAME_DELAY_MS = 1e-3;

function sameDelays(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  return Array.from(a).every((delay, i) => Math.abs(delay - b[i]) <= SAME_DELAY_MS);
}

/**
 * Returns a run of 64 random outcomes (losses or jitters). Two independent ones agree with probability 2^-64 or less.
 */
function toCoinFlipRun(run: Run): Run {
  const chance = pick(run, [
    { lossRate: 0.5, jitterMs: 0 },
    { lossRate: 0, jitterMs: 1 },
  ]);
  return withStreamPerMessage({ ...run, ...chance, rttMs: 2, rtoFactor: 2, count: 64, intervalMs: 1 });
}

/**
 * The seed matters. Some seeds may collide, as they do in Go, so this tries three other seeds, and only one of them
 * must give different delays.
 */
export async function testSeedMatters(port: Implementation, run: Run): LawResult {
  const seed = BigInt(run.seed) % 1000n;
  const runs = [0n, 1n, 6n, 27n].map((step) => ({ ...toCoinFlipRun(run), seed: seed + step }));
  const [first, ...others] = await delaysOf(port, ...runs);
  // If every message has the same delay, the bug is in loss or jitter and not in seeding. Other laws report that.
  const varies = Array.from(first).some((delay) => Math.abs(delay - first[0]) > SAME_DELAY_MS);
  if (!varies || !others.every((other) => sameDelays(first, other))) return undefined;
  return { message: "Four different seeds give the same delays." };
}

/** The loss rate matters. */
export async function testLossMatters(port: Implementation, run: Run): LawResult {
  const [light, heavy] = await delaysOf(port, ...[0.1, 0.9].map((lossRate) => ({ ...toCoinFlipRun(run), lossRate })));
  if (!sameDelays(light, heavy)) return undefined;
  return { part: "retransmission", message: "Loss rates of 0.1 and 0.9 give the same delays." };
}
