import { rtoOf } from "../../model/config.ts";
import type { SimulateRequest } from "../../port/request.ts";

/** The model with one thing changed, as a faulty port may have it. What a variant leaves out is as in the reference. */
export interface Variant {
  /** Changes the request before it is run. */
  readonly input?: (run: SimulateRequest) => SimulateRequest;
  /** Takes the draws for one message. Gives how often it is lost, and its jitter draw. */
  readonly spend?: (draw: () => number, run: SimulateRequest) => [retries: number, jitter: number];
  /** The three parts of a delay before any blocking. */
  readonly oneWay?: (run: SimulateRequest) => number;
  readonly wait?: (run: SimulateRequest, retries: number) => number;
  readonly jitter?: (limit: number, draw: number) => number;
  /** The delays after blocking, from those before. */
  readonly deliver?: (unblocked: Float64Array, run: SimulateRequest) => Float64Array;
  /** Milliseconds. Each time may be cut or rounded to a whole number of these. */
  readonly timeStep?: number;
  readonly sort?: (samples: readonly number[]) => readonly number[];
  /** Picks from sorted samples. `of(n)` is p% of n. */
  readonly percentile?: (sorted: ArrayLike<number>, of: (n: number) => number, p: number) => number;
  readonly mean?: (samples: readonly number[]) => number;
  /** The percentiles that the summary gives for its first three fields. */
  readonly summary?: readonly number[];
  /** The summary's maximum. */
  readonly max?: (samples: readonly number[]) => number;
}

export function combineVariants(variants: readonly Variant[]): Variant {
  const inputs = variants.flatMap(({ input }) => input ?? []);
  const input = (run: SimulateRequest): SimulateRequest => inputs.reduce((changed, change) => change(changed), run);
  return Object.assign({}, ...variants, { input });
}

/** A delay before any blocking, to within rounding. */
export function unblockedDelay(variant: Variant, run: SimulateRequest, retries: number, draw: number): number {
  const limit = Math.max(run.jitterMs, 0);
  const trip = variant.oneWay?.(run) ?? run.rttMs / 2;
  const wait = variant.wait?.(run, retries) ?? retries * rtoOf(run);
  return trip + wait + (variant.jitter?.(limit, draw) ?? draw * limit);
}
