// Types and helpers for writing a law: a rule that every correct port obeys. index.ts lists the laws.
import type { SimConfig } from "../model/config.ts";
import type { Implementation } from "../model/functions.ts";
import type { Tolerance } from "./tolerance.ts";

interface WithVariation {
  /** A random number for `pick`. A law that compares two calls uses it to choose how the second differs. */
  readonly variation?: number;
}

export interface Run extends SimConfig, WithVariation {
  readonly streams: number;
}

export interface Sampling extends WithVariation {
  readonly samples: readonly number[];
  readonly p: number;
}

/** A violation of a law. `index` and `expected` refer to the last answer that the law requested. */
export interface Breach {
  readonly message: string;
  readonly index?: number;
  readonly expected?: ArrayLike<number>;
  /** The part of the port to suspect, if the violation points to one. */
  readonly part?: "generator" | "jitter" | "retransmission" | "delivery";
}

/** Returns the part to suspect if the delays are off overall. With no loss, only jitter can vary them. */
export function suspectPart({ lossRate }: SimConfig): Breach["part"] {
  return lossRate > 0 ? "retransmission" : "jitter";
}

export type LawResult = Promise<Breach | undefined>;

/**
 * Tests one input, and resolves to undefined if the law holds. A test must make all its calls before it awaits any, so
 * that the port always gets them in the same order. `port` comes from `implementationOn`, which copies every input and
 * result, so a port that mutates or reuses them cannot confuse the test.
 */
export type LawTest<Input> = (port: Implementation, input: Input, tolerance: Tolerance) => LawResult;

/** Returns the choice that the input's `variation` selects. */
export function pick<T>({ variation = 0 }: WithVariation, choices: readonly T[]): T {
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

/** Returns a breach for the first index below `count` at which `holds` is false. Write `holds` so that NaN fails. */
export function firstBreach(
  count: number,
  holds: (i: number) => boolean,
  message: (i: number) => string,
  expected?: ArrayLike<number>,
): Breach | undefined {
  for (let i = 0; i < count; i++) if (!holds(i)) return { message: message(i), index: i, expected };
  return undefined;
}

/** Returns a breach for the first index at which `actual` is more than `allowed(i)` away from `expected`. */
export function firstMismatch(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  allowed: (i: number) => number,
  message: (i: number) => string,
): Breach | undefined {
  return firstBreach(expected.length, (i) => Math.abs(actual[i] - expected[i]) <= allowed(i), message, expected);
}
