// What a port should answer to `simulate`, given where its draws come from.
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

function predictFromTrace(known: KnownTrace, run: SimulateRequest, { variant, profile }: JudgingContext): Prediction {
  const { trace, error } = known;
  const draws = variant?.oneWay || variant?.wait || variant?.jitter ? undefined : known.draws;
  const unblocked = draws
    ? simulateOn(draws(), run, run.count)
    : trace.retries.map((k, i) => unblockedDelay(variant ?? {}, run, k, trace.jitters[i]));
  const deliver = variant?.deliver ?? deliverInOrder;
  const delays = draws && !variant?.deliver ? simulateOn(draws(), run, run.streams) : deliver(unblocked, run);
  const rounding = roundingBound(run, delays, maxOrZero(trace.retries), profile.clockOrigin);
  // A prediction that does not come from the simulator loop has rounding errors of its own, so the bound is doubled. It
  // is also doubled for a variant that changes nothing. Otherwise a variant with a mistake built in could fit the port
  // only because its bound is wider.
  const roundingFactor = draws && !variant ? 1 : 2;
  // A port that keeps its times in steps may lose up to a step in each of them: in the trip, the jitter, the sending
  // and the delivery, in each interval so far, and in each timeout, whose RTT is multiplied by the factor.
  const timeStep = variant?.timeStep ?? 0;
  const steps = timeStep && 5 + maxOrZero(trace.retries) * (Math.max(run.rtoFactor, 2) + 1);
  const bound = (i: number): number =>
    roundingFactor * rounding(i) + Math.max(run.jitterMs, 0) * error(i) + (steps + i) * timeStep;
  return { ...known, delays, unblocked, bound };
}

/**
 * Gives nothing where the draws run out. A run that needs more draws than `random` may be asked for is predicted from
 * the port's own delays.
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
    if (source === "offered" && drawsNeeded(changed) <= maxDraws)
      return predictFromTrace(await traceFromRandom(ask, { ...changed, seed: run.seed }, variant), changed, judging);
    return predictFromTrace(await inferTrace(ask, run, judging), changed, judging);
  } catch (error) {
    if (error instanceof OutOfDraws) return undefined;
    throw error;
  }
}
