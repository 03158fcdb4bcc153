// How far a delay may be from the recorded one and still count as rounding. holcheck knows nothing of the recorded
// program's arithmetic, so these bounds are allowances and not proofs.
import { maxRetries, roundingBound } from "../../laws/tolerance.ts";
import { rtoOf } from "../../model/config.ts";
import { effectiveLoss, type SimulateRequest } from "../../port/request.ts";

/**
 * The default of --tolerance, in milliseconds. A modified simulator may pause sending, or sort its output. Delay i may
 * then be the difference of two timestamps far above i × interval, which have more rounding error. Half a nanosecond
 * covers timestamps of up to ten days.
 */
const HALF_NANOSECOND = 5e-7;

/** The slack that a port gets beyond the book's rounding bound. */
export interface DelaySlack {
  /** The time at which the port's clock starts, rounded up to a power of two. 0 if the clock starts at 0. */
  readonly clockOrigin: number;
  /** The value of --tolerance, if it was given. */
  readonly tolerance?: number;
}

/** Returns the largest allowed error of delay `i`, in milliseconds. */
export type DelayBound = (i: number) => number;

/**
 * Returns a high estimate of the attempts behind a delay: the delay divided by the timeout, plus a safety margin of
 * twice the mean number of attempts. A modified simulator's timeout may be shorter than the book's, so this assumes a
 * timeout of at most the one-way time.
 */
function estimateAttempts(run: SimulateRequest, delay: number): number {
  const lossRate = effectiveLoss(run);
  const timeouts = Math.abs(delay / Math.min(rtoOf(run), run.rttMs / 2)) || 0;
  return Math.min(timeouts + 2 / (1 - lossRate), maxRetries(lossRate));
}

/**
 * Returns the bound for each delay of a run. `delays` must have 0 in place of the sentinel delay of each dropped
 * message (see `isMarker`).
 *
 * If `queueing` is "send window", a message may queue behind all earlier ones, whatever the interval, and inherit the
 * rounding errors of their attempts. If it is "book", messages wait only as they do in the book's simulator.
 */
export function makeDelayBound(
  run: SimulateRequest,
  delays: Float64Array,
  { clockOrigin, tolerance = HALF_NANOSECOND }: DelaySlack,
  queueing: "book" | "send window",
): DelayBound {
  const lossRate = effectiveLoss(run);
  // If dropped messages are left out of the answer, delay i may belong to a message as late as i + dropped.
  const dropped = Math.max(run.count - delays.length, 0);
  const earlierAttempts = queueing === "book" ? undefined : (i: number) => (i + dropped) / (1 - lossRate);
  const bookBound = roundingBound(run, delays, maxRetries(lossRate), dropped * run.intervalMs, earlierAttempts);
  if (clockOrigin === 0) return (i) => tolerance + Math.abs(bookBound(i));

  // The port's clock starts at a large value. If that is a Unix time, each attempt may add an error of 0.0005 ms.
  // Allowing that for maxRetries attempts would be too loose, so estimate the real number of attempts.
  const originBound = roundingBound(run, delays, 0, clockOrigin, earlierAttempts);
  const perAttempt = Number.EPSILON * clockOrigin;
  return (i) => tolerance + Math.abs(bookBound(i)) + originBound(i) + perAttempt * estimateAttempts(run, delays[i]);
}
