// The four functions that make a port.
import type { SimConfig } from "./config.ts";
import type { Summary } from "./statistics.ts";

export const FUNCTION_NAMES = ["simulate", "percentile", "mean", "summarize"] as const;
export type FunctionName = (typeof FUNCTION_NAMES)[number];

export const SUMMARY_FIELDS = ["p50", "p99", "max", "mean"] as const;
/** The percentiles behind the first three of those fields. */
export const SUMMARY_PERCENTILES = [50, 99, 100];

export type Awaitable<T> = T | PromiseLike<T>;

/** The model, or any port of it. `seed` is a number where that is safe, and a bigint otherwise. */
export interface Implementation {
  simulate(config: SimConfig, streams: number): Awaitable<ArrayLike<number>>;
  percentile(samples: ArrayLike<number>, p: number): Awaitable<number>;
  mean(samples: ArrayLike<number>): Awaitable<number>;
  summarize(samples: ArrayLike<number>): Awaitable<Summary>;
}

/** A port in this process. It may have only some of the functions. */
export interface PortFunctions extends Partial<Implementation> {
  /** Optional: the first draws that `simulate` would use for this seed. */
  random?(seed: number | bigint, count: number): Awaitable<ArrayLike<number>>;
}

export function plainSeed(seed: number | bigint): number | bigint {
  return Number.isSafeInteger(Number(seed)) ? Number(seed) : seed;
}

/** A new config with these seven fields and no others, as an implementation is given it. */
export function plainConfig({ seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs }: SimConfig): SimConfig {
  return { seed: plainSeed(seed), lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs };
}
