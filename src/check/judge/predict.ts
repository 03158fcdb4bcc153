// Predicts a port's answer to `simulate`, given where its random draws come from. While failures are explained,
// `judging.variant` holds the port's known mistakes, and the prediction includes them.
import { deliverInOrder } from "../../laws/delivery.ts";
import { maxOrZero, roundingBound } from "../../laws/tolerance.ts";
import { OutOfDraws } from "../../model/draws.ts";
import { simulateOn } from "../../model/simulate.ts";
import type { Ask } from "../../port/connection.ts";
import { type SimulateRequest, usesDraws } from "../../port/request.ts";
import { DEPTHS } from "../plan/depth.ts";
import type { JudgingContext } from "./context.ts";
import { inferTrace } from "./infer.ts";
import { drawsNeeded, traceFromGo, traceFromRandom } from "./known-draws.ts";
import type { KnownTrace, Prediction } from "./prediction.ts";
import type { DrawSource } from "./profile.ts";
import { unblockedDelay } from "./variant.ts";

/** Computes the delays, and their tolerance, from each message's loss count and jitter draw. */
function predictFromTrace(known: KnownTrace, run: SimulateRequest, { variant, profile }: JudgingContext): Prediction {
  const { trace, error } = known;
  const draws = variant?.oneWay || variant?.wait || variant?.jitter ? undefined : known.draws;
  const unblocked = draws
    ? simulateOn(draws(), run, run.count)
    : trace.retries.map((k, i) => unblockedDelay(variant ?? {}, run, k, trace.jitters[i]));
  const deliver = variant?.deliver ?? deliverInOrder;
  const delays = draws && !variant?.deliver ? simulateOn(draws(), run, run.streams) : deliver(unblocked, run);
  const rounding = roundingBound(run, delays, maxOrZero(trace.retries), profile.clockOrigin);
  // Double the tolerance unless the delays come straight from `simulateOn`, since other code rounds in its own way. All
  // variants get the same doubling, even one that changes nothing, so that none fits best merely by a wider tolerance.
  const roundingFactor = draws && !variant ? 1 : 2;
  // Allow for a port that counts time in ticks of `timeStep`:
  // - 5 ticks in all for the one-way time, the jitter, the send time and the delivery;
  // - max(rtoFactor, 2) + 1 ticks for each timeout, since the factor multiplies the RTT's error;
  // - 1 tick for each of the `i` intervals so far.
  const timeStep = variant?.timeStep ?? 0;
  const steps = timeStep && 5 + maxOrZero(trace.retries) * (Math.max(run.rtoFactor, 2) + 1);
  const bound = (i: number): number =>
    roundingFactor * rounding(i) + Math.max(run.jitterMs, 0) * error(i) + (steps + i) * timeStep;
  return { ...known, delays, unblocked, bound };
}

/**
 * Returns the prediction, or undefined if the list of draws runs out. If the source is the port's `random` and the run
 * needs too many draws to ask for, they are inferred from a second run instead.
 */
export async function predict(
  ask: Ask,
  run: SimulateRequest,
  source: DrawSource,
  judging: JudgingContext,
): Promise<Prediction | undefined> {
  const { variant = {}, depth } = judging;
  const changed = variant.input?.(run) ?? run;
  try {
    if (source === "go" || !usesDraws(run)) return predictFromTrace(traceFromGo(changed, variant), changed, judging);
    const maxDraws = Math.max(DEPTHS[depth].largestSize / 4, 10_000);
    if (source === "reported" && drawsNeeded(changed) <= maxDraws)
      return predictFromTrace(await traceFromRandom(ask, { ...changed, seed: run.seed }, variant), changed, judging);
    return predictFromTrace(await inferTrace(ask, run, judging), changed, judging);
  } catch (error) {
    if (error instanceof OutOfDraws) return undefined;
    throw error;
  }
}
