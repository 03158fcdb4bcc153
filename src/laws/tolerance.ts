// How far an answer may be from a law, or from the reference. An ulp is the gap between two neighbouring doubles. The
// laws count ulps of the clock, which is a message's send time plus its delay.
import type { SimConfig } from "../model/config.ts";
import { indexOfRank } from "../model/statistics.ts";

/** The slack for message `i`, where a law needs `ulps` of it under strict arithmetic. */
export type Slack = (i: number, ulps: number) => number;

export interface Tolerance {
  slack(config: SimConfig, delays: ArrayLike<number>): Slack;
  /** Whether the statistics may round otherwise than Go. */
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
  let most = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > most) most = values[i];
  return most;
}

/**
 * How far rounding alone moves a delay. Each of `retries` timeouts and 6 other operations rounds by at most an ulp of
 * the clock. That clock may start one interval late, or at an `origin` other than 0.
 *
 * A port may add the interval to a clock for each message, instead of multiplying. A blocked message then collects
 * one more rounding for each message that it waits behind. `queued` gives that number, where it is not the book's.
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

/** Whether `got` is `sent`, but for the last bit that some runtimes lose in reading it, and again in printing it. */
export function isWithinTextRounding(sent: number, got: number): boolean {
  return got === sent || Math.abs(got - sent) <= textBound(sent);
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

/** p% of n without rounding, with p read as its shortest decimal: its ceiling, and whether it is whole. */
export function decimalRank(p: number, n: number): { rank: number; isWhole: boolean } {
  const [mantissa, exponent] = Math.max(p, 0).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const shift = Number(exponent) - (digits.length - 1) - 2;
  const numerator = BigInt(digits) * BigInt(n) * 10n ** BigInt(Math.max(shift, 0));
  const denominator = 10n ** BigInt(Math.max(-shift, 0));
  return { rank: Number((numerator + denominator - 1n) / denominator), isWhole: numerator % denominator === 0n };
}

/**
 * The usual cure for a rank that rounds up is ceil(x - 1e-9). So this near a whole number, a rank may go either way.
 */
export const RANK_EPSILON = 1e-9;

/**
 * The indices that differ from Go's by rounding alone, Go's first. Where p% of n is whole, only the usual formulas
 * count. Both neighbours would pass a real bug: P50 of 1, 2, 3, 4 is 2, never 3.
 */
export function roundedIndices(p: number, n: number): number[] {
  const products = PERCENT_FORMULAS.map((percentOf) => percentOf(p, n));
  const { rank, isWhole } = decimalRank(p, n);
  const nearest = Math.round(products[0]);
  const isNear = !isWhole && Math.abs(products[0] - nearest) <= RANK_EPSILON + 2 * ulp(nearest);
  const ranks = [...products.map(Math.ceil), rank, ...(isNear ? [nearest, nearest + 1] : [])];
  return ranks.map((one) => indexOfRank(one, n));
}

/** For the model: the ulps that the law states, of the clock (send time plus delay). */
export const STRICT: Tolerance = {
  slack: (config, delays) => (i, ulps) => ulps && ulps * ulp(i * config.intervalMs + delays[i]),
  rounds: false,
};

/** More retransmissions than any message has, but for a chance of 2^-80. 64 are for a generator that starts badly. */
export function maxRetries(lossRate: number): number {
  return lossRate > 0 ? 64 + Math.ceil(-80 / Math.log2(lossRate)) : 0;
}

/**
 * For a port whose clock starts at `origin`: the rounding bound, once for each of the two answers that a law relates.
 */
export function roundingTolerance(origin = 0): Tolerance {
  return {
    slack(config, delays) {
      const bound = roundingBound(config, delays, maxRetries(config.lossRate), origin);
      // An infinite delay must not excuse itself.
      return (i) => (Number.isFinite(delays[i]) ? 2 * bound(i) : Number.NaN);
    },
    rounds: true,
  };
}
