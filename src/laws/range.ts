// The working range: from a nanosecond to three centuries, in milliseconds. It spans float32, 32-bit clocks and Unix
// time. Outside it lie only the quirks of number parsers and of 64-bit integers.
import { rtoOf } from "../model/config.ts";
import type { Run, Sampling } from "./law.ts";

export const WORKING_RANGE = { least: 1e-6, most: 1e13 };
/** A loss rate or a p is no time, and may be smaller than one. Every parser reads a number of this size. */
const LEAST_SHARE = 1e-12;

function isWithin(x: number, least = WORKING_RANGE.least): boolean {
  return x === 0 || (Math.abs(x) >= least && Math.abs(x) <= WORKING_RANGE.most);
}

/** The latest delivery that a run is likely to have. A message is lost 20 / (1 - loss) times at a chance of e^-20. */
export function likelyEnd(run: Run): number {
  const timeouts = run.lossRate > 0 ? 20 / (1 - run.lossRate) : 0;
  return run.count * run.intervalMs + timeouts * rtoOf(run) + run.rttMs + Math.max(run.jitterMs, 0);
}

export function isInWorkingRange(input: Run | Sampling): boolean {
  if ("samples" in input) return isWithin(input.p, LEAST_SHARE) && input.samples.every((x) => isWithin(x));
  const times = [input.rttMs, input.jitterMs, input.intervalMs, input.rtoFactor, rtoOf(input)];
  return (
    times.every((x) => isWithin(x)) && isWithin(input.lossRate, LEAST_SHARE) && likelyEnd(input) <= WORKING_RANGE.most
  );
}
