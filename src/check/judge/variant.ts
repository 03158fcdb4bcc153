import { rtoOf } from "../../model/config.ts";
import type { SimulateRequest } from "../../port/request.ts";

/**
 * A faulty version of the simulator, used to test whether a port has that fault. Each field overrides one step. Steps
 * that are left out behave as in the reference.
 */
export interface Variant {
  /** Changes the request before it is run. */
  readonly input?: (run: SimulateRequest) => SimulateRequest;
  /** Consumes the random draws for one message. Returns how often it is lost, and its jitter draw. */
  readonly takeDraws?: (draw: () => number, run: SimulateRequest) => [retries: number, jitter: number];
  /** These three are the terms of a delay before blocking: the one-way time, the timeouts, and the jitter. */
  readonly oneWay?: (run: SimulateRequest) => number;
  readonly wait?: (run: SimulateRequest, retries: number) => number;
  readonly jitter?: (limit: number, draw: number) => number;
  /** Applies head-of-line blocking: returns the final delays, given the unblocked ones. */
  readonly deliver?: (unblocked: Float64Array, run: SimulateRequest) => Float64Array;
  /** The tick of the port's clock, in milliseconds. Any time may be truncated or rounded to a multiple of it. */
  readonly timeStep?: number;
  readonly sort?: (samples: readonly number[]) => readonly number[];
  /** Picks the percentile from the sorted samples. `percentOf(n)` returns p% of n. */
  readonly percentile?: (sorted: ArrayLike<number>, percentOf: (n: number) => number, p: number) => number;
  readonly mean?: (samples: readonly number[]) => number;
  /** The percentiles in the summary's first three fields. The reference has 50, 99 and 100. */
  readonly summary?: readonly number[];
  /** Computes the summary's maximum. */
  readonly max?: (samples: readonly number[]) => number;
}

/** Merges variants into one. Their `input` steps are chained. For any other step, the last variant that has it wins. */
export function combineVariants(variants: readonly Variant[]): Variant {
  const inputs = variants.flatMap(({ input }) => input ?? []);
  const input = (run: SimulateRequest): SimulateRequest => inputs.reduce((changed, change) => change(changed), run);
  return Object.assign({}, ...variants, { input });
}

/** Returns a message's delay before blocking. It may round differently from the reference's own loop. */
export function unblockedDelay(variant: Variant, run: SimulateRequest, retries: number, draw: number): number {
  const limit = Math.max(run.jitterMs, 0);
  const trip = variant.oneWay?.(run) ?? run.rttMs / 2;
  const wait = variant.wait?.(run, retries) ?? retries * rtoOf(run);
  return trip + wait + (variant.jitter?.(limit, draw) ?? draw * limit);
}
