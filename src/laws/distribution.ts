// The distribution of a delay, in closed form.

import { rtoOf } from "../model/config.ts";
import type { Implementation } from "../model/functions.ts";
import { type Breach, delaysOf, type LawResult, partBehindDelays, type Run, streamsOf } from "./law.ts";
import { likelyEnd } from "./range.ts";
import { againstChance, dkwBound } from "./significance.ts";

const NEGLIGIBLE = 1e-15;
const POINTS = 500;

/**
 * How far rounding may move a delay: 64 ulps of the run's last clock. It is at least 10^-5, for a port whose clock
 * starts late. That is far below any time of the checker's own runs.
 */
export function blurOf(run: Run): number {
  return Math.max(1e-5, 2 ** -46 * likelyEnd(run));
}

/** F(x): the chance that a message with a stream to itself takes at most x. */
function unblockedCdf(run: Run, x: number): number {
  const { lossRate, jitterMs } = run;
  const rto = rtoOf(run);
  const spare = x - run.rttMs / 2;
  // With fewer timeouts than this, any jitter fits.
  const certain = Math.max(Math.floor((spare - Math.max(jitterMs, 0)) / rto) + 1, 0);
  let chance = 1 - lossRate ** certain;
  for (let k = certain; jitterMs > 0 && k * rto < spare && lossRate ** k > NEGLIGIBLE; k++) {
    chance += ((1 - lossRate) * lossRate ** k * (spare - k * rto)) / jitterMs;
  }
  return chance;
}

/** P(D <= x) behind `ahead` messages on one stream: each of them, and this one, must have arrived by then. */
function delayCdf(run: Run, ahead: number, x: number): number {
  let chance = 1;
  for (let k = 0; k <= ahead; k++) chance *= unblockedCdf(run, x + k * streamsOf(run) * run.intervalMs);
  return chance;
}

/** Tests the last message of each stream. Those are independent; delays along one stream are not. */
export function fitsDistribution(run: Run, delays: ArrayLike<number>): Breach | undefined {
  const streams = Math.min(streamsOf(run), run.count);
  const depth = Math.floor(run.count / streams);
  const first = (depth - 1) * streams;
  const sorted = Float64Array.from(delays)
    .slice(first, first + streams)
    .sort();
  const blur = blurOf(run);
  const bound = dkwBound(streams);
  for (let i = streams - 1; i >= 0; i -= Math.ceil(streams / POINTS)) {
    const x = sorted[i];
    const most = delayCdf(run, depth - 1, x + blur);
    const least = delayCdf(run, depth - 1, x - blur);
    if (!((i + 1) / streams - most <= bound && least - i / streams <= bound)) {
      const isTooFew = least > i / streams;
      const seen = sorted.filter((delay) => (isTooFew ? delay < x : delay <= x)).length;
      const what = isTooFew ? `Too few delays are below ${x}` : `Too many delays are at most ${x}`;
      const counted = `${what}: ${seen} among messages ${first} to ${first + streams - 1}`;
      return { part: partBehindDelays(run), message: againstChance(counted, streams * (isTooFew ? least : most)) };
    }
  }
  return undefined;
}

/** The tests of chance need messages, and a timeout that shows in their delays. */
export function hasTimeouts(run: Run): boolean {
  return run.count > 0 && rtoOf(run) > 0;
}

/** Delays follow the closed form. It needs many streams to say much. */
export async function distribution(port: Implementation, run: Run): LawResult {
  const [delays] = await delaysOf(port, run);
  return fitsDistribution(run, delays);
}
