// Laws of ordered delivery. `D` is a run's delays, `G` is its delays with one stream per message (so that none waits),
// and `S` is the stream count. An ulp is the gap between adjacent doubles, here at send time plus delay.
import type { Implementation } from "../model/functions.ts";
import type { LawResult, Run } from "./law.ts";
import { delaysOf, firstBreach, firstMismatch, pick, streamsOf, withStreamPerMessage } from "./law.ts";
import { maxOrZero, type Tolerance, ulp } from "./tolerance.ts";

function latestClock(run: Run, delays: ArrayLike<number>): number {
  return run.count * run.intervalMs + maxOrZero(delays);
}

/** Whether the send times are exact: integers below 2^53 add and subtract without rounding. */
export function hasExactSendTimes(run: Run, delays: ArrayLike<number>): boolean {
  return Number.isInteger(run.intervalMs) && latestClock(run, delays) < 2 ** 53;
}

/** Computes D from G: D[i] = max(G[i], D[i - S] - S * intervalMs). */
export function deliverInOrder(unblocked: ArrayLike<number>, run: Run): Float64Array {
  const streams = streamsOf(run);
  const delays = Float64Array.from(unblocked);
  for (let i = streams; i < delays.length; i++) {
    delays[i] = Math.max(delays[i], delays[i - streams] - streams * run.intervalMs);
  }
  return delays;
}

/** The time from one message of a stream to its next. */
const gapOf = (run: Run): number => streamsOf(run) * run.intervalMs;

/** Whether nothing is lost, and jitter cannot carry a message past the next one on its stream. */
export function cannotReorder(run: Run): boolean {
  return run.lossRate === 0 && run.jitterMs <= gapOf(run);
}

/**
 * If a run `cannotReorder`, the stream count makes no difference. That holds bit for bit if the jitter is at least 2
 * ulp below `gapOf(run)`, and otherwise within 2 ulp.
 */
export async function testNoLoss(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const [G, D] = await delaysOf(port, withStreamPerMessage(run), run);
  const ulps = run.jitterMs <= Math.max(0, gapOf(run) - 2 * ulp(latestClock(run, G))) ? 0 : 2;
  const slack = tolerance.slack(run, D);
  const message = (i: number) =>
    `Nothing is lost and jitter cannot reorder, yet the stream count changes the delay of message ${i}.`;
  return firstMismatch(D, G, (i) => slack(i, ulps), message);
}

/**
 * No message is delivered before the one ahead of it on its stream. That holds within 1 ulp for the delays, within 2
 * ulp for the delivery times, and exactly if the interval is an integer and the clock stays below 2^53.
 */
export async function testStreamOrder(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const [D] = await delaysOf(port, run);
  const S = streamsOf(run);
  const rounding = hasExactSendTimes(run, D) ? 0 : 1;
  const slack = tolerance.slack(run, D);
  const delivery = (i: number): number => i * run.intervalMs + D[i];
  return firstBreach(
    run.count,
    (i) =>
      i < S ||
      (D[i - S] - S * run.intervalMs - D[i] <= slack(i, rounding) &&
        delivery(i - S) - delivery(i) <= slack(i, 2 * rounding)),
    (i) => `Message ${i} is delivered before message ${i - S} on the same stream.`,
  );
}

/** Splitting each stream, or giving each message its own, never raises a delay. */
export async function testMoreStreams(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const streams = Math.min(pick(run, [2, 3, 7, Infinity]) * streamsOf(run), withStreamPerMessage(run).streams);
  const [before, after] = await delaysOf(port, run, { ...run, streams });
  const slack = tolerance.slack(run, before);
  return firstBreach(
    run.count,
    (i) => after[i] - before[i] <= slack(i, 0),
    (i) => `Going from ${run.streams} to ${streams} streams raises the delay of message ${i}.`,
  );
}

/** Streams beyond one for each message change nothing. */
export async function testSpareStreams(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const streams = withStreamPerMessage(run).streams + pick(run, [1, 2, 255, 1000]);
  const [G, D] = await delaysOf(port, withStreamPerMessage(run), { ...run, streams });
  const slack = tolerance.slack(run, G);
  const message = (i: number) => `Streams that carry no message change the delay of message ${i}.`;
  return firstMismatch(D, G, (i) => slack(i, 0), message);
}

/** The running maximum of the delays is the same for any stream count, since waiting never sets a new maximum. */
export async function testWorstDelay(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const [G, D] = await delaysOf(port, withStreamPerMessage(run), run);
  const slack = tolerance.slack(run, D);
  let maxUnblocked = 0;
  let maxDelay = 0;
  let allowed = 0;
  return firstBreach(
    run.count,
    (i) => {
      maxUnblocked = Math.max(maxUnblocked, G[i]);
      maxDelay = Math.max(maxDelay, D[i]);
      allowed = Math.max(allowed, slack(i, 0));
      return Math.abs(maxDelay - maxUnblocked) <= allowed;
    },
    (i) => `The largest delay up to message ${i} depends on the stream count.`,
  );
}

/** A message is delivered when it has arrived and the one ahead of it is delivered, within 1 ulp. */
export async function testRecurrence(port: Implementation, run: Run, tolerance: Tolerance): LawResult {
  const [G, D] = await delaysOf(port, withStreamPerMessage(run), run);
  const S = streamsOf(run);
  const slack = tolerance.slack(run, D);
  const expected = Array.from(G, (own, i) => (i < S ? own : Math.max(own, D[i - S] - S * run.intervalMs)));
  const message = (i: number) =>
    `Message ${i} is not delivered at the later of its arrival and the previous delivery on its stream.`;
  return firstMismatch(D, expected, (i) => slack(i, 1), message);
}
