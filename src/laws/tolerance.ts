// Tolerances: how far rounding may move an answer from what a law or the reference expects. An ulp is the gap between
// two adjacent doubles. For a delay, ulps are measured at its "clock": the message's send time plus the delay.
import type { SimConfig } from "../model/config.ts";
import { indexOfRank } from "../model/statistics.ts";

/** Returns the tolerance in ms for message `i`. `ulps` is the tolerance that the law needs under Go's arithmetic. */
export type Slack = (i: number, ulps: number) => number;

export interface Tolerance {
  slack(config: SimConfig, delays: ArrayLike<number>): Slack;
  /** Whether percentiles and means may round differently from Go's. */
  readonly rounds: boolean;
}

const bits = new DataView(new ArrayBuffer(8));

/** The gap from `x` to the next double away from zero. */
export function ulp(x: number): number {
  bits.setFloat64(0, Math.abs(x));
  bits.setBigInt64(0, bits.getBigInt64(0) + 1n);
  return bits.getFloat64(0) - Math.abs(x);
}

export function maxOrZero(values: ArrayLike<number>): number {
  let max = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > max) max = values[i];
  return max;
}

/**
 * Returns a function that bounds the rounding error of delay `i` by (retries + 6 + queued) × ulp(clock).
 * - Each timeout rounds once, and so do 6 other operations.
 * - `queued` is how many messages this one waits behind. Each adds an error if the port computes send times by repeated
 *   addition. By default it is estimated from the longest delay.
 * - `clock` is the delivery time counted from `origin`, plus one interval in case the port sends message 0 that late.
 */
export function roundingBound(
  { intervalMs }: SimConfig,
  delays: ArrayLike<number>,
  retries: number,
  origin = 0,
  queued?: (i: number) => number,
): (i: number) => number {
  const longestQueue = intervalMs > 0 ? maxOrZero(delays) / intervalMs : 0;
  return (i) => {
    const clock = origin + (i + 1) * intervalMs + Math.abs(delays[i]);
    return (retries + 6 + (queued?.(i) ?? Math.min(i, longestQueue))) * (2 ** -52 * clock + Number.MIN_VALUE);
  };
}

/**
 * Whether `got` equals `sent` within 2 ulp. Some runtimes lose one bit when parsing a number, and one when printing.
 */
export function isWithinTextRounding(sent: number, got: number): boolean {
  return Object.is(got, sent) || Math.abs(got - sent) <= textBound(sent);
}

export function textBound(x: number): number {
  return 2 * ulp(x);
}

/** The ways that people write p% of n. The first is Go's. */
export const PERCENT_FORMULAS: readonly ((p: number, n: number) => number)[] = [
  (p, n) => (p / 100) * n,
  (p, n) => (p * n) / 100,
  (p, n) => p * (n / 100),
  (p, n) => p * 0.01 * n,
];

/**
 * Computes p% of n exactly, with `p` read as its shortest decimal. Returns the ceiling, and whether the product is an
 * integer.
 */
export function decimalRank(p: number, n: number): { rank: number; isWhole: boolean } {
  const [mantissa, exponent] = Math.max(p, 0).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const shift = Number(exponent) - (digits.length - 1) - 2;
  const numerator = BigInt(digits) * BigInt(n) * 10n ** BigInt(Math.max(shift, 0));
  const denominator = 10n ** BigInt(Math.max(-shift, 0));
  return { rank: Number((numerator + denominator - 1n) / denominator), isWhole: numerator % denominator === 0n };
}

/** Ports often compute the rank as ceil(x - 1e-9). So if x is this close to an integer, either rank is accepted. */
export const RANK_EPSILON = 1e-9;

/**
 * Returns the indices into `n` sorted samples that a port may pick for percentile `p` by rounding alone, Go's first. If
 * p% of n is exactly an integer, only the results of PERCENT_FORMULAS count. Accepting both adjacent ranks there would
 * pass a real bug: P50 of 1, 2, 3, 4 is 2, never 3.
 */
export function roundedIndices(p: number, n: number): number[] {
  const products = PERCENT_FORMULAS.map((percentOf) => percentOf(p, n));
  const { rank, isWhole } = decimalRank(p, n);
  const nearest = Math.round(products[0]);
  const isNear = !isWhole && Math.abs(products[0] - nearest) <= RANK_EPSILON + 2 * ulp(nearest);
  const ranks = [...products.map(Math.ceil), rank, ...(isNear ? [nearest, nearest + 1] : [])];
  return ranks.map((one) => indexOfRank(one, n));
}

/** The tolerance for Go's own arithmetic: exactly the ulps that each law states. */
export const STRICT: Tolerance = {
  slack: (config, delays) => (i, ulps) => ulps && ulps * ulp(i * config.intervalMs + delays[i]),
  rounds: false,
};

/**
 * A retry count that one message exceeds with probability below 2^-80. The extra 64 allow for a generator's bad start.
 */
export function maxRetries(lossRate: number): number {
  return lossRate > 0 ? 64 + Math.ceil(-80 / Math.log2(lossRate)) : 0;
}

/**
 * The tolerance for a port that may round differently from Go, and whose clock starts at `origin`. It is twice
 * `roundingBound`, since a law compares two answers that may each be off.
 */
export function roundingTolerance(origin = 0): Tolerance {
  return {
    slack(config, delays) {
      const bound = roundingBound(config, delays, maxRetries(config.lossRate), origin);
      // An infinite delay would get an infinite tolerance. NaN makes every comparison fail instead.
      return (i) => (Number.isFinite(delays[i]) ? 2 * bound(i) : Number.NaN);
    },
    rounds: true,
  };
}
