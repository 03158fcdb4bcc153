// The four functions that make a port.
import type { SimConfig } from "./config.ts";
import type { Summary } from "./statistics.ts";

export const FUNCTION_NAMES = ["simulate", "percentile", "mean", "summarize"] as const;
export type FunctionName = (typeof FUNCTION_NAMES)[number];

export const SUMMARY_FIELDS = ["p50", "p99", "max", "mean"] as const;
/** The percentiles that give `p50`, `p99` and `max`. */
export const SUMMARY_PERCENTILES = [50, 99, 100];

export type Awaitable<T> = T | PromiseLike<T>;

/** The model, or any port of it. `config.seed` is a number if it is a safe integer, and a bigint otherwise. */
export interface Implementation {
  simulate(config: SimConfig, streams: number): Awaitable<ArrayLike<number>>;
  percentile(samples: ArrayLike<number>, p: number): Awaitable<number>;
  mean(samples: ArrayLike<number>): Awaitable<number>;
  summarize(samples: ArrayLike<number>): Awaitable<Summary>;
}

/** A port given as JavaScript functions, not as a command. Any of the functions may be missing. */
export interface PortFunctions extends Partial<Implementation> {
  /** Optional: the first draws that `simulate` would use for this seed. */
  random?(seed: number | bigint, count: number): Awaitable<ArrayLike<number>>;
}

/** Returns the seed as a number if it is a safe integer, and unchanged otherwise. */
export function plainSeed(seed: number | bigint): number | bigint {
  return Number.isSafeInteger(Number(seed)) ? Number(seed) : seed;
}

/** Copies the seven fields of `SimConfig` and drops any others, to make the config that a port receives. */
export function plainConfig({ seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs }: SimConfig): SimConfig {
  return { seed: plainSeed(seed), lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs };
}
