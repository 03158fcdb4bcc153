// Laws about the time that a message takes to arrive. `unblocked` is a run's delays with one stream per message, so
// that none waits. An ulp is the gap between adjacent doubles, here at send time plus delay.

import { rtoOf } from "../model/config.ts";
import type { Implementation } from "../model/functions.ts";
import { hasExactSendTimes } from "./delivery.ts";
import type { LawResult, Run } from "./law.ts";
import { delaysOf, firstBreach, firstMismatch, pick, streamsOf, withStreamPerMessage } from "./law.ts";
import type { Tolerance } from "./tolerance.ts";

/**
 * A delay is at least the one-way time. The tolerance is 1 ulp, or 0 if the one-way time and the interval are integers
 * and the clock stays below 2^53.
 */
export async function testOneWayFloor(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const [delays] = await delaysOf(port, run);
  const oneWay = run.rttMs / 2;
  const ulps = Number.isInteger(oneWay) && hasExactSendTimes(run, delays) ? 0 : 1;
  const slack = tolerance.slack(run, delays);
  return firstBreach(
    run.count,
    (i) => oneWay - delays[i] <= slack(i, ulps),
    (i) => `Message ${i} takes less than the one-way time of ${oneWay}.`,
  );
}

export function describeImpossibleDelay(run: Run, i: number): string {
  const timeouts = run.lossRate > 0 ? `a whole number of timeouts of ${rtoOf(run)}` : "no timeout";
  return (
    `Message ${i} has a stream to itself, so it should take the one-way time of ${run.rttMs / 2}, ${timeouts} ` +
    `and at most ${Math.max(run.jitterMs, 0)} of jitter.`
  );
}

/** If no message waits, a delay is the one-way time + k timeouts + a jitter in range, within k / 2 + 2 ulp. */
export async function testPossibleDelays(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const [unblocked] = await delaysOf(port, withStreamPerMessage(run));
  const rto = run.lossRate > 0 ? rtoOf(run) : 0;
  const limit = Math.max(run.jitterMs, 0);
  const slack = tolerance.slack(run, unblocked);
  const fits = (i: number, timeouts: number): boolean => {
    const jitter = unblocked[i] - run.rttMs / 2 - timeouts * rto;
    return Math.max(-jitter, jitter - limit) <= slack(i, timeouts / 2 + 2);
  };
  return firstBreach(
    run.count,
    (i) => {
      const timeouts = rto > 0 ? Math.max(Math.floor((unblocked[i] - run.rttMs / 2) / rto), 0) : 0;
      return fits(i, 0) || fits(i, timeouts) || fits(i, timeouts + 1);
    },
    (i) => describeImpossibleDelay(run, i),
  );
}

/**
 * Whether the times can be scaled safely. They must not underflow when multiplied by a draw as small as 2^-63, or
 * overflow after up to 10^10 timeouts.
 */
export function canScale(run: Run): boolean {
  const isSafe = (time: number): boolean => time <= 0 || (time > 1e-270 && time < 1e270);
  const hasSafeTimeout = run.rttMs === 0 || (rtoOf(run) > 0 && isSafe(rtoOf(run)));
  return [run.rttMs, run.jitterMs, run.intervalMs].every(isSafe) && hasSafeTimeout;
}

/** Scaling every time by a power of two scales every delay. */
export async function testScaling(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const { rttMs, jitterMs, intervalMs } = run;
  const k = pick(run, [2, 0.5, 2 ** 20, 2 ** -20]);
  const scaled = { ...run, rttMs: rttMs * k, jitterMs: jitterMs * k, intervalMs: intervalMs * k };
  const [before, after] = await delaysOf(port, run, scaled);
  const expected = Array.from(before, (delay) => delay * k);
  // The first run's rounding error is scaled by k, and the second run's is not. Allow the larger of the two.
  const [firstSlack, secondSlack] = [tolerance.slack(run, before), tolerance.slack(scaled, expected)];
  const message = (i: number) => `Multiplying every time by ${k} does not multiply the delay of message ${i} by ${k}.`;
  return firstMismatch(after, expected, (i) => Math.max(k * firstSlack(i, 0), secondSlack(i, 0)), message);
}

const fieldToRaise = (run: Run): "rttMs" | "rtoFactor" | "jitterMs" =>
  pick(run, ["rttMs", "rtoFactor", "jitterMs"] as const);

export function canSlowDown(run: Run): boolean {
  return run[fieldToRaise(run)] > 0;
}

/** Raising the round trip, a positive factor or a positive jitter never lowers a delay. */
export async function testSlowerLink(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const field = fieldToRaise(run);
  const slower = { ...run, [field]: run[field] * pick(run, [1 + 2 ** -52, 1.01, 1.5, 3]) };
  const [before, after] = await delaysOf(port, run, slower);
  const slack = tolerance.slack(run, before);
  return firstBreach(
    run.count,
    (i) => before[i] - after[i] <= slack(i, 0),
    (i) => `Raising ${field} lowers the delay of message ${i}.`,
  );
}

/** Returns the run with each out-of-range ("guarded") value replaced by the default that the reference uses. */
function applyDefaults(run: Run): Run {
  const rtoFactor = run.rtoFactor > 0 ? run.rtoFactor : 2;
  return { ...run, rtoFactor, streams: streamsOf(run), jitterMs: Math.max(run.jitterMs, 0) };
}

export function hasOutOfRangeValue(run: Run): boolean {
  return Object.entries(applyDefaults(run)).some(([field, value]) => value !== run[field as keyof Run]);
}

/** Streams below 1 act as 1, a factor at or below 0 as 2, and jitter below 0 as 0. */
export async function testGuards(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const [expected, delays] = await delaysOf(port, applyDefaults(run), run);
  const slack = tolerance.slack(run, expected);
  const message = (i: number) =>
    `Writing out the default of a guarded value changes the delay of message ${i}. In the reference it changes nothing.`;
  return firstMismatch(delays, expected, (i) => slack(i, 0), message);
}
