// Finds the loss rate above which the user's modified simulator stops being usable. With uncapped backoff, for example,
// its timeouts overflow at high loss, and a right port would be blamed for not overflowing in the same way. With other
// designs, a run takes hours. Such runs are left out of the recording.
import { isMarker } from "../check/judge/difference.ts";
import type { LossLimit } from "../check/plan/recording.ts";
import { maxRetries } from "../laws/tolerance.ts";
import { rtoOf } from "../model/config.ts";
import { furtherOf, type Request, type SimulateRequest } from "../port/request.ts";

/** Every simulator is expected to work at up to this loss rate. */
const ORDINARY_LOSS = 0.5;
/** A delay is a runaway if it exceeds the delay before it by this many timeouts, or by this many milliseconds. */
const RUNAWAY = { timeouts: 1e5, ms: 1e9 };
/**
 * Settings with a retransmission timeout of 1 s, used to confirm a runaway. With a timeout of 1 ms, a sound backoff
 * that is capped at 60 s, as TCP's and KCP's are, exceeds RUNAWAY.timeouts and looks like one.
 */
export const SLOW_LINK = { rttMs: 500, rtoFactor: 2 };
/** A run with more loss and more messages than this can take a port minutes, well before any delay runs away. */
const COSTLY_RUN = { lossRate: 0.85, count: 1000 };
/** From one band of loss rates to the next, the chance that an attempt gets through shrinks by this factor. */
const BAND_FACTOR = 0.8;

/**
 * Whether one delay of a run is far longer than retransmissions at its loss rate can explain. It looks at the rise from
 * the previous delay, since a long queue also gives long delays, but only a little more with each message.
 */
export function hasRunawayDelay(run: SimulateRequest, delays: Float64Array, marker?: number): boolean {
  const timeouts = Math.max(RUNAWAY.timeouts, maxRetries(run.lossRate));
  // A modified simulator may put a floor under a tiny timeout, so count each as at least 1 ms.
  const limit = Math.min(timeouts * Math.max(rtoOf(run), 1), RUNAWAY.ms);
  let previous = 0;
  for (const delay of delays) {
    if (isMarker(delay, marker)) continue;
    if (Math.abs(delay) - previous > limit) return true;
    previous = Math.abs(delay);
  }
  return false;
}

/**
 * Returns the loss rate by which a request is ordered, and compared with the limits. It is 0 if no limit applies, as
 * for the user's own cases (`anyDepth`), which alone may have a loss rate of 1. A costly run is treated as 0.999999. So
 * it is sent last, and is skipped if a run with the same field values has already run away.
 */
function lossForLimits(request: Request): number {
  if (request.name !== "simulate" || request.anyDepth || request.lossRate <= ORDINARY_LOSS) return 0;
  const isCostly = request.lossRate > COSTLY_RUN.lossRate && request.count > COSTLY_RUN.count;
  return Math.max(request.lossRate, isCostly ? 0.999999 : 0);
}

/** Whether a request is a run with more than ordinary loss, and is not one of the user's own cases. */
export function canSetLimit(request: Request): request is SimulateRequest {
  return lossForLimits(request) > 0;
}

/**
 * Splits items into bands of rising loss, to be asked one band after the other. So a runaway delay is seen before the
 * runs with far more loss are sent. The first band has all requests that no limit applies to, in their given order.
 */
export function groupByLoss<T extends { request: Request }>(items: readonly T[]): T[][] {
  const bands: T[][] = [];
  for (const item of items) {
    const band = Math.ceil(Math.log(1 - lossForLimits(item.request)) / Math.log(BAND_FACTOR));
    bands[band] ??= [];
    bands[band].push(item);
  }
  return bands.filter(Boolean);
}

/** True if some limit is at or below this loss rate, and each of these field values is in such a limit. */
function isCovered({ lossRate, further }: LossLimit, limits: readonly LossLimit[]): boolean {
  const reached = limits.filter((limit) => limit.lossRate <= lossRate);
  const hasRunAway = ([name, value]: [string, unknown]): boolean =>
    reached.some((limit) => limit.further[name] === value);
  return reached.length > 0 && Object.entries(further).every(hasRunAway);
}

/** Whether the limits leave this request out of the recording. */
export function isBeyondLimits(request: Request, limits: readonly LossLimit[]): boolean {
  return isCovered({ lossRate: lossForLimits(request), further: furtherOf(request) }, limits);
}

/** Returns the limits with one more, for a run that ran away, hung or crashed. It drops any that the others imply. */
export function addLimit(limits: readonly LossLimit[], run: SimulateRequest): LossLimit[] {
  const needed: LossLimit[] = [];
  const all = [...limits, { lossRate: run.lossRate, further: furtherOf(run) }];
  for (const limit of all.sort((a, b) => a.lossRate - b.lossRate)) {
    if (!isCovered(limit, needed)) needed.push(limit);
  }
  return needed;
}
