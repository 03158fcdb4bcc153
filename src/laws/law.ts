import type { SimConfig } from "../model/config.ts";
import type { Summary } from "../model/statistics.ts";
import type { Tolerance } from "./tolerance.ts";

type Awaitable<T> = T | PromiseLike<T>;

/** What a law is about: the model, or any port of it. */
export interface Implementation {
  simulate(config: SimConfig, streams: number): Awaitable<ArrayLike<number>>;
  percentile(samples: ArrayLike<number>, p: number): Awaitable<number>;
  mean(samples: ArrayLike<number>): Awaitable<number>;
  summarize(samples: ArrayLike<number>): Awaitable<Summary>;
}

interface Varied {
  /** Picks the second input, where a law compares two and there is a choice. */
  readonly variation?: number;
}

export interface Run extends SimConfig, Varied {
  readonly streams: number;
}

export interface Sampling extends Varied {
  readonly samples: readonly number[];
  readonly p: number;
}

/** How a law was broken. `index` and `expected` refer to the last answer that the law asked for. */
export interface Breach {
  readonly message: string;
  readonly index?: number;
  readonly expected?: ArrayLike<number>;
}

export type Outcome = Promise<Breach | undefined>;

/**
 * A law takes any valid input, and holds where its conditions are not met.
 * It makes all its calls before it awaits one, so that a port is always asked in the same order.
 */
export type Law<Input> = (port: Implementation, input: Input, tolerance: Tolerance) => Outcome;

export function pick<T>({ variation = 0 }: Varied, choices: readonly T[]): T {
  return choices[variation % choices.length];
}

export function delaysOf(port: Implementation, ...runs: Run[]): Promise<ArrayLike<number>[]> {
  return Promise.all(runs.map((run) => port.simulate(run, run.streams)));
}

/** The same run with a stream for each message, so that nothing blocks. */
export function alone<R extends Run>(run: R): R {
  return { ...run, streams: Math.max(run.count, 1) };
}

export function streamsOf(run: Run): number {
  return Math.max(run.streams, 1);
}

/** The first index below `count` where `holds` does not. Write `holds` so that NaN fails it. */
export function firstBreach(
  count: number,
  holds: (i: number) => boolean,
  message: (i: number) => string,
  expected?: ArrayLike<number>,
): Breach | undefined {
  for (let i = 0; i < count; i++) if (!holds(i)) return { message: message(i), index: i, expected };
  return undefined;
}
