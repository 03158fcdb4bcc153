// What a port should answer to `simulate`, given where its draws come from.
import { inOrder } from "../../laws/delivery.ts";
import { largest, roundingBound } from "../../laws/tolerance.ts";
import { OutOfDraws } from "../../model/draws.ts";
import { simulateOn } from "../../model/simulate.ts";
import type { Ask } from "../../port/connection.ts";
import type { SimulateRequest } from "../../port/request.ts";
import { type Chance, fromGo, replayed } from "./chance.ts";
import { inferred } from "./infer.ts";
import { ownDelay, type Variant } from "./variant.ts";

/** Go's generator, the port's answer to `random`, or its own delays. */
export type Source = "go" | "replay" | "inferred";

export interface Prediction extends Chance {
  readonly delays: Float64Array;
  readonly unblocked: Float64Array;
  /** How far rounding may move delay `i`. */
  readonly bound: (i: number) => number;
}

function predictOn(chance: Chance, run: SimulateRequest, variant: Variant): Prediction {
  const { trace, error } = chance;
  const draws = variant.oneWay || variant.wait || variant.jitter ? undefined : chance.draws;
  const unblocked = draws
    ? simulateOn(draws(), run, run.count)
    : trace.retries.map((k, i) => ownDelay(variant, run, k, trace.jitters[i]));
  const delays =
    draws && !variant.deliver ? simulateOn(draws(), run, run.streams) : (variant.deliver ?? inOrder)(unblocked, run);
  const rounding = roundingBound(run, delays, largest(trace.retries));
  // Off the loop, the prediction rounds in its own way too.
  const sides = draws && !variant.deliver ? 1 : 2;
  const bound = (i: number): number => sides * rounding(i) + Math.max(run.jitterMs, 0) * error(i);
  return { ...chance, delays, unblocked, bound };
}

export function usesDraws(run: SimulateRequest): boolean {
  return run.count > 0 && (run.lossRate > 0 || run.jitterMs > 0);
}

/** Gives nothing where the port's draws are too few, or are not draws. */
export async function predict(
  ask: Ask,
  run: SimulateRequest,
  source: Source,
  variant: Variant = {},
): Promise<Prediction | undefined> {
  const changed = variant.input?.(run) ?? run;
  try {
    if (source === "go" || !usesDraws(run)) return predictOn(fromGo(changed, variant), changed, variant);
    const chance =
      source === "replay" ? replayed(ask, { ...changed, seed: run.seed }, variant) : inferred(ask, run, variant);
    return predictOn(await chance, changed, variant);
  } catch (error) {
    if (error instanceof OutOfDraws) return undefined;
    throw error;
  }
}
