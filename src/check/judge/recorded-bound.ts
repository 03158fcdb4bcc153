// How far a delay may be from the recorded one and still count as rounding. holcheck knows nothing of the recorded
// program's arithmetic, so these bounds are allowances and not proofs.
import { maxRetries, roundingBound } from "../../laws/tolerance.ts";
import { rtoOf } from "../../model/config.ts";
import { effectiveLoss, type SimulateRequest } from "../../port/request.ts";

/**
 * The default of --tolerance, in milliseconds. A modified simulator may pause or sort its delays, so the clock behind a
 * delay may be far later than index × interval, and round more coarsely. Half a nanosecond covers a clock of ten days.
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
 * Estimates how many attempts went into a delay: as many timeouts as fit in it. A modified simulator's timeout may be
 * shorter than the book's, so this assumes a timeout of at most the one-way time. It then adds twice the mean number of
 * attempts.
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
 * Pass "send window" to allow for a message that waits behind every earlier one, whatever the interval, and so collects
 * a rounding error from each of their attempts. With "book", messages wait only as they do in the book's simulator.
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

  // One rounding of a Unix time is 0.0005 ms. So count only the attempts that fit in the delay, and not maxRetries.
  const originBound = roundingBound(run, delays, 0, clockOrigin, earlierAttempts);
  const perAttempt = Number.EPSILON * clockOrigin;
  return (i) => tolerance + Math.abs(bookBound(i)) + originBound(i) + perAttempt * estimateAttempts(run, delays[i]);
}
