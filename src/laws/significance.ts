// Two statistical tests. Their false-alarm rates are bounded by exact inequalities, and not by approximations.
//
// If its draws are independent, a correct port fails a whole check less than once in a million times. There are three
// sources of false alarms:
// - The tests in this file. A check runs at most 9,000, each with a false-alarm rate of ALPHA: under 9e-7 in all.
// - The laws `seed-matters` and `loss-matters`. In each of their cases, two runs agree by luck with probability 2^-64:
//   under 1e-14 in all.
// - The rounding tolerance, which assumes a limit on a message's losses (`maxRetries`). Each of under 1e9 messages
//   exceeds that limit with probability 2^-80: under 1e-15 in all.

/** The greatest chance that one test raises a false alarm. */
export const ALPHA = 1e-10;
const LOG_THRESHOLD = Math.log(2 / ALPHA);

/**
 * Whether `hits` successes in `trials` are plausible at probability `chance`, by the two-sided Chernoff bound. The
 * bound also holds if the trials continue until a fixed number have failed. If this count was picked as the most
 * extreme of several, pass their number as `among` (a Bonferroni correction).
 */
export function isPlausibleCount(hits: number, trials: number, chance: number, among = 1): boolean {
  const surprise = (seen: number, expected: number): number => (seen === 0 ? 0 : seen * Math.log(seen / expected));
  const divergence = surprise(hits, trials * chance) + surprise(trials - hits, trials * (1 - chance));
  return divergence <= LOG_THRESHOLD + Math.log(among);
}

/** The Dvoretzky-Kiefer-Wolfowitz bound: how far the empirical CDF of `count` samples may be from the true CDF. */
export function dkwBound(count: number): number {
  return Math.sqrt(LOG_THRESHOLD / (2 * count));
}

export function percent(share: number): string {
  return `${Number((100 * share).toPrecision(4))}%`;
}

/** Returns a failure message: `counted`, which states the observed count, and then the expected count. */
export function describeAnomaly(counted: string, expected: number): string {
  const rounded = expected >= 100 ? Math.round(expected) : Number(expected.toPrecision(2));
  return `${counted}. The model expects about ${rounded}, and chance does not explain the gap.`;
}
