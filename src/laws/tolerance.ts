// How far an answer may be from a law, or from the reference. docs/verdicts.md gives the reasons at length.
import type { SimConfig } from "../model/config.ts";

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

export function largest(values: ArrayLike<number>): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > most) most = values[i];
  return most;
}

/**
 * How far rounding alone moves a delay. Each of `retries` timeouts and 6 other operations rounds by at most an ulp
 * of the clock. A port that keeps a running clock, or none, rounds once more for each message that a wait spans.
 */
export function roundingBound(config: SimConfig, delays: ArrayLike<number>, retries: number): (i: number) => number {
  const span = config.intervalMs > 0 ? largest(delays) / config.intervalMs : 0;
  return (i) =>
    (retries + 6 + Math.min(i, span)) * (2 ** -52 * (i * config.intervalMs + Math.abs(delays[i])) + Number.MIN_VALUE);
}

/** How far rounding moves a mean: one rounding for each addition, in any order, and two to spare for the division. */
export function meanBound(samples: readonly number[]): number {
  const magnitude = samples.reduce((sum, x) => sum + Math.abs(x) / samples.length, 0);
  return (samples.length + 2) * 2 ** -52 * magnitude + Number.MIN_VALUE;
}

/** The ways that people write p% of n. The first is Go's. */
export const PERCENT_OF: readonly ((p: number, n: number) => number)[] = [
  (p, n) => (p / 100) * n,
  (p, n) => (p * n) / 100,
  (p, n) => p * (n / 100),
  (p, n) => p * 0.01 * n,
];

/** The ceiling of p% of n without rounding, with p read as its shortest decimal. */
export function decimalRank(p: number, n: number): number {
  const [mantissa, exponent] = Math.max(p, 0).toExponential().split("e");
  const digits = mantissa.replace(".", "");
  const shift = Number(exponent) - (digits.length - 1) - 2;
  const numerator = BigInt(digits) * BigInt(n) * 10n ** BigInt(Math.max(shift, 0));
  const denominator = 10n ** BigInt(Math.max(-shift, 0));
  return Number((numerator + denominator - 1n) / denominator);
}

export function indexOfRank(rank: number, n: number): number {
  return Math.min(Math.max(rank, 1), n) - 1;
}

/** The indices that differ from Go's by rounding alone, Go's first. Both neighbours would pass a real bug. */
export function roundedIndices(p: number, n: number): number[] {
  const ranks = [...PERCENT_OF.map((percentOf) => Math.ceil(percentOf(p, n))), decimalRank(p, n)];
  return ranks.map((rank) => indexOfRank(rank, n));
}

/** For the model: the ulps that the law states, of the clock (send time plus delay). */
export const STRICT: Tolerance = {
  slack: (config, delays) => (i, ulps) => ulps && ulps * ulp(i * config.intervalMs + delays[i]),
  rounds: false,
};

/** More retransmissions than any message has, but for a chance of 2^-80. 64 are for a generator that starts badly. */
export function mostRetries(lossRate: number): number {
  return lossRate > 0 ? 64 + Math.ceil(-80 / Math.log2(lossRate)) : 0;
}

/** For a port: the rounding bound, once for each of the two answers that a law relates. */
export const ROUNDING: Tolerance = {
  slack(config, delays) {
    const bound = roundingBound(config, delays, mostRetries(config.lossRate));
    // An infinite delay must not excuse itself.
    return (i) => (Number.isFinite(delays[i]) ? 2 * bound(i) : Number.NaN);
  },
  rounds: true,
};
