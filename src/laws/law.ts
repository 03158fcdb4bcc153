import type { SimConfig } from "../model/config.ts";
import type { Implementation } from "../model/functions.ts";
import type { Tolerance } from "./tolerance.ts";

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
  /** For a law of chance: what is off. Missing where it is the draws themselves, which repeat or hang together. */
  readonly subject?: "delays" | "jitter";
}

export type LawResult = Promise<Breach | undefined>;

/**
 * A law's test makes all its calls before it awaits one, so that a port is always asked in the same order.
 * Its port comes from `implementationOn`, which gives each call its own input and the law its own copy of each result.
 */
export type LawTest<Input> = (port: Implementation, input: Input, tolerance: Tolerance) => LawResult;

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
