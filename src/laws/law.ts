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
  /** The part of a port that the breach points to, where it points to one. */
  readonly part?: "generator" | "jitter" | "retransmission" | "delivery";
}

/** The part to suspect where the delays as a whole are off. With no loss, only jitter can move them. */
export function partBehindDelays({ lossRate }: SimConfig): Breach["part"] {
  return lossRate > 0 ? "retransmission" : "jitter";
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
export function withStreamPerMessage<R extends Run>(run: R): R {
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
