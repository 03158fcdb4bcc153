// The "working range": the magnitudes that holcheck tests by default, from a nanosecond to three centuries, in ms. It
// includes the limits of float32 precision, 32-bit clocks and Unix time. Values outside it would only expose quirks of
// number parsers and of 64-bit integers.
import { rtoOf } from "../model/config.ts";
import type { Run, Sampling } from "./law.ts";

export const WORKING_RANGE = { least: 1e-6, most: 1e13 };
/** The lower limit for a loss rate or a `p`. These are not times, so they may be smaller. Every parser reads 1e-12. */
const MIN_FRACTION = 1e-12;

function isWithin(x: number, least = WORKING_RANGE.least): boolean {
  return x === 0 || (Math.abs(x) >= least && Math.abs(x) <= WORKING_RANGE.most);
}

/**
 * Returns a likely upper bound on the run's last delivery time. It allows 20 / (1 - lossRate) losses of one message,
 * which is exceeded with a probability of about e^-20 at most.
 */
export function likelyEnd(run: Run): number {
  const timeouts = run.lossRate > 0 ? 20 / (1 - run.lossRate) : 0;
  return run.count * run.intervalMs + timeouts * rtoOf(run) + run.rttMs + Math.max(run.jitterMs, 0);
}

export function isInWorkingRange(input: Run | Sampling): boolean {
  if ("samples" in input) return isWithin(input.p, MIN_FRACTION) && input.samples.every((x) => isWithin(x));
  const times = [input.rttMs, input.jitterMs, input.intervalMs, input.rtoFactor, rtoOf(input)];
  const areTimesWithin = times.every((x) => isWithin(x));
  return areTimesWithin && isWithin(input.lossRate, MIN_FRACTION) && likelyEnd(input) <= WORKING_RANGE.most;
}
