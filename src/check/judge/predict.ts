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
  // Delays that do not come from `simulateOn` have rounding errors of their own, so the tolerance is doubled. It is
  // doubled for every variant, even an empty one. Otherwise a variant with a mistake could fit the port better than one
  // without, merely through its wider tolerance.
  const roundingFactor = draws && !variant ? 1 : 2;
  // A port that counts time in ticks of `timeStep` may be a tick off in each term: the one-way time, the jitter, the
  // send time, the delivery, each interval so far, and each timeout, where the RTO factor multiplies the error.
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
