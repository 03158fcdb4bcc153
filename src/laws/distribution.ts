// A statistical test of the delays against their exact distribution, which has a closed form.

import { rtoOf } from "../model/config.ts";
import type { Implementation } from "../model/functions.ts";
import { type Breach, delaysOf, type LawResult, type Run, streamsOf, suspectPart } from "./law.ts";
import { likelyEnd } from "./range.ts";
import { describeAnomaly, dkwBound } from "./significance.ts";

const NEGLIGIBLE_CHANCE = 1e-15;
/** The CDF is compared at up to this many points. */
const MAX_POINTS = 500;

/**
 * Returns how far rounding may move a delay, in ms: 64 ulps of the run's latest time. The minimum of 10^-5 allows for a
 * port whose clock does not start at 0, and is far below any time in the checker's statistical runs.
 */
export function roundingMargin(run: Run): number {
  return Math.max(1e-5, 2 ** -46 * likelyEnd(run));
}

/** The CDF of an unblocked delay: the probability that a message alone on its stream takes at most `x`. */
function unblockedCdf(run: Run, x: number): number {
  const { lossRate, jitterMs } = run;
  const rto = rtoOf(run);
  const extraTime = x - run.rttMs / 2;
  // A message with fewer timeouts than this arrives within `x`, whatever its jitter.
  const certain = Math.max(Math.floor((extraTime - Math.max(jitterMs, 0)) / rto) + 1, 0);
  let chance = 1 - lossRate ** certain;
  for (let k = certain; jitterMs > 0 && k * rto < extraTime && lossRate ** k > NEGLIGIBLE_CHANCE; k++) {
    chance += ((1 - lossRate) * lossRate ** k * (extraTime - k * rto)) / jitterMs;
  }
  return chance;
}

/**
 * The CDF of the delay of a message with `ahead` messages before it on its stream. The delay is at most `x` only if
 * this message and all of those have arrived by then, so their chances multiply.
 */
function delayCdf(run: Run, ahead: number, x: number): number {
  let chance = 1;
  for (let k = 0; k <= ahead; k++) chance *= unblockedCdf(run, x + k * streamsOf(run) * run.intervalMs);
  return chance;
}

/**
 * A Kolmogorov-Smirnov style test on the last delay of each stream. Delays on different streams are independent, but
 * those on one stream are not.
 */
export function findDistributionBreach(run: Run, delays: ArrayLike<number>): Breach | undefined {
  const streams = Math.min(streamsOf(run), run.count);
  const depth = Math.floor(run.count / streams);
  const first = (depth - 1) * streams;
  const sorted = Float64Array.from(delays)
    .slice(first, first + streams)
    .sort();
  const margin = roundingMargin(run);
  const bound = dkwBound(streams);
  for (let i = streams - 1; i >= 0; i -= Math.ceil(streams / MAX_POINTS)) {
    const x = sorted[i];
    const upperCdf = delayCdf(run, depth - 1, x + margin);
    const lowerCdf = delayCdf(run, depth - 1, x - margin);
    if (!((i + 1) / streams - upperCdf <= bound && lowerCdf - i / streams <= bound)) {
      const isTooFew = lowerCdf > i / streams;
      const seen = sorted.filter((delay) => (isTooFew ? delay < x : delay <= x)).length;
      const what = isTooFew ? `Too few delays are below ${x}` : `Too many delays are at most ${x}`;
      const counted = `${what}: ${seen} among messages ${first} to ${first + streams - 1}`;
      return { part: suspectPart(run), message: describeAnomaly(counted, streams * (isTooFew ? lowerCdf : upperCdf)) };
    }
  }
  return undefined;
}

/** The precondition of the statistical tests: the run has messages, and a loss adds to the delay. */
export function hasTimeouts(run: Run): boolean {
  return run.count > 0 && rtoOf(run) > 0;
}

/** The delays follow the exact distribution. The test is weak unless the run has many streams. */
export async function testDistribution(port: Implementation, run: Run): LawResult {
  const [delays] = await delaysOf(port, run);
  return findDistributionBreach(run, delays);
}
