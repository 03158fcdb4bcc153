// Infers each message's loss count and jitter draw, for a port whose random draws are unknown. It sends a second run
// with the same seed, loss rate and count, but with times chosen so that nothing blocks and the jitter is far below the
// timeout. Each delay is then RTT / 2 + losses × timeout + jitter, so dividing by the timeout recovers both numbers.
import { describeImpossibleDelay } from "../../laws/arrival.ts";
import { withStreamPerMessage } from "../../laws/law.ts";
import { maxOrZero, maxRetries, roundingBound } from "../../laws/tolerance.ts";
import type { Ask } from "../../port/connection.ts";
import type { SimulateRequest } from "../../port/request.ts";
import type { JudgingContext } from "./context.ts";
import type { KnownTrace } from "./prediction.ts";
import { CALIBRATION_TIMES } from "./profile.ts";
import { unblockedDelay } from "./variant.ts";

export async function inferTrace(ask: Ask, run: SimulateRequest, judging: JudgingContext): Promise<KnownTrace> {
  const { variant = {}, profile } = judging;
  // Space the messages so far apart that they hardly ever block, even if the port puts them all on one stream.
  const intervalMs = 2 ** Math.ceil(Math.log2(16_000 / (1 - run.lossRate)));
  const jitterMs = run.jitterMs > 0 ? CALIBRATION_TIMES.jitterMs : 0;
  const request = withStreamPerMessage({ ...run, ...CALIBRATION_TIMES, intervalMs, jitterMs });
  const actual = await ask(request);
  const changed = variant.input?.(request) ?? request;
  // A known delivery bug (in `variant`) may add time even if nothing blocks. Subtract that time.
  const added = variant.deliver?.(new Float64Array(run.count), changed);
  const unblocked = added ? actual.map((time, i) => time - added[i]) : actual;
  const delay = (retries: number, draw: number): number => unblockedDelay(variant, changed, retries, draw);
  const timeout = delay(1, 0) - delay(0, 0);
  const jitter = delay(0, 1) - delay(0, 0);
  const retryLimit = maxRetries(run.lossRate);

  // Rounding may put a delay just below a whole number of timeouts, so a thousandth of a timeout is added. That is far
  // more than any rounding, and far too little to turn jitter into one more timeout.
  const countRetries = (time: number): number => {
    if (!variant.wait) return Math.floor((time - delay(0, 0)) / timeout + 1e-3);
    // A variant's timeouts may differ in length, as with backoff, so binary-search for the retry count.
    let [fits, exceeds] = [0, retryLimit + 2];
    while (exceeds - fits > 1) {
      const middle = Math.floor((fits + exceeds) / 2);
      if (delay(middle, 0) <= time * (1 + 1e-9) + 1e-3 * timeout) fits = middle;
      else exceeds = middle;
    }
    return fits;
  };
  const retries = unblocked.map((time) => (run.lossRate > 0 ? countRetries(time) : 0));
  const remainders = unblocked.map((time, i) => time - delay(Math.max(retries[i], 0), 0));
  const longest = new Float64Array(run.count).fill(maxOrZero(unblocked));
  const rounding = roundingBound(request, longest, maxOrZero(retries), profile.clockOrigin);
  const bound = (i: number): number => rounding(i) + 2 * (variant.timeStep ?? 0);
  const isJitter = (time: number, i: number): boolean => time >= -bound(i) && time <= jitter + bound(i);
  const index = remainders.findIndex((time, i) => !(isJitter(time, i) && retries[i] <= retryLimit));
  const message =
    retries[index] > retryLimit
      ? `Message ${index} takes as long as ${retries[index]} timeouts, which chance cannot explain.`
      : describeImpossibleDelay(request, index);
  return {
    source: "inferred",
    trace: { retries, jitters: remainders.map((time) => (jitter > 0 ? time / jitter : 0)) },
    error: (i) => (2 * bound(i)) / CALIBRATION_TIMES.jitterMs,
    evidence: [request],
    failure:
      index < 0 ? undefined : { kind: "violation", verdict: "wrong", message, requests: [request], index, actual },
  };
}
