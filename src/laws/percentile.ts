// Laws of `percentile`, `mean` and `summarize`.

import { meanBound } from "../mean-bound.ts";
import { type Implementation, SUMMARY_FIELDS, SUMMARY_PERCENTILES } from "../model/functions.ts";
import { indexOfRank } from "../model/statistics.ts";
import { firstBreach, type LawResult, pick, type Sampling } from "./law.ts";
import { isWithinTextRounding, RANK_EPSILON, roundedIndices, type Tolerance, textBound } from "./tolerance.ts";

/**
 * Whether `a` and `b` are equal within `tolerance`, as percentile `p` of `samples`, or their mean if `p` is undefined.
 */
export function sameStatistic(
  samples: readonly number[],
  p: number | undefined,
  a: number,
  b: number,
  tolerance: Tolerance,
): boolean {
  if (a === b || !tolerance.rounds) return a === b;
  if (p === undefined) return Math.abs(a - b) <= 2 * meanBound(samples);
  const sorted = Float64Array.from(samples).sort();
  const isAllowed = (value: number): boolean =>
    roundedIndices(p, samples.length).some((index) => isWithinTextRounding(sorted[index], value));
  return isAllowed(a) && isAllowed(b);
}

/** The percentile v is a sample, with 100 * count(x < v) <= p * n <= 100 * count(x <= v). With no samples it is 0. */
export async function testNearestRank(port: Implementation, { samples, p }: Sampling, tolerance: Tolerance): LawResult {
  const value = await port.percentile(samples, p);
  if (samples.length === 0)
    return value === 0 ? undefined : { message: "With no samples, a percentile must be 0.", expected: [0] };
  const margin = tolerance.rounds ? textBound(value) : 0;
  if (!samples.some((x) => Math.abs(x - value) <= margin)) return { message: `P${p} is not one of the samples.` };
  const position = Math.min(Math.max(p, 0), 100) * samples.length;
  // A fractional p causes rounding, both in the port and here. A port may also subtract an epsilon from the rank.
  const slack = Number.isInteger(p) ? 0 : position * 2 ** -50 + (tolerance.rounds ? 100 * RANK_EPSILON : 0);
  const below = samples.filter((x) => x < value - margin).length;
  const upTo = samples.filter((x) => x <= value + margin).length;
  if (100 * below <= position + slack && position - slack <= 100 * upTo) return undefined;
  return {
    message: `P${p} has the wrong rank: ${below} of the ${samples.length} samples are below it, and ${upTo} at or below it.`,
  };
}

/**
 * If p% of n involves no rounding, the rank is exactly its ceiling. `testNearestRank` alone would allow one rank more.
 */
export async function testRankCeiling(port: Implementation, input: Sampling, tolerance: Tolerance): LawResult {
  const { samples } = input;
  const eighths = pick(input, [4, 2, 6, 1, 3, 5, 7, 8]);
  const p = eighths * 12.5;
  const value = await port.percentile(samples, p);
  const index = indexOfRank(Math.ceil((eighths * samples.length) / 8), samples.length);
  const expected = Float64Array.from(samples).sort()[index];
  if (sameStatistic(samples, p, value, expected, tolerance)) return undefined;
  return { message: `P${p} of ${samples.length} samples must be the one of rank ${index + 1}.`, expected: [expected] };
}

/** A percentile never falls as p rises. */
export async function testRisesWithP(port: Implementation, input: Sampling): LawResult {
  const { samples, p } = input;
  const higher = Math.max(p, Math.min(p + pick(input, [1e-9, 0.5, 10, 50]), 100));
  const [low, high] = await Promise.all([port.percentile(samples, p), port.percentile(samples, higher)]);
  return low <= high ? undefined : { message: `P${higher} is below P${p}.` };
}

/** A percentile ignores the order of the samples. */
export async function testIgnoresOrder(port: Implementation, input: Sampling, tolerance: Tolerance): LawResult {
  const { samples, p } = input;
  const reordered = pick(input, [samples.toReversed(), samples.toSorted((a, b) => a - b)]);
  const [first, second] = await Promise.all([port.percentile(samples, p), port.percentile(reordered, p)]);
  if (sameStatistic(samples, p, first, second, tolerance)) return undefined;
  return { message: `Reordering the samples changes P${p}.`, expected: [first] };
}

/** The mean is the sum over the count, to within rounding, and 0 with no samples. */
export async function testMean(port: Implementation, { samples }: Sampling): LawResult {
  const value = await port.mean(samples);
  // Sum in reverse, so that this does not just repeat Go's code. Each sum may be off by `meanBound`, hence the 2.
  const expected = samples.reduceRight((sum, x) => sum + x, 0) / Math.max(samples.length, 1);
  if (Math.abs(value - expected) <= 2 * meanBound(samples)) return undefined;
  return { message: "The mean is not the sum of the samples over their number.", expected: [expected] };
}

/** `summarize` agrees with the port's own P50, P99, P100 and mean. */
export async function testSummary(port: Implementation, { samples }: Sampling, tolerance: Tolerance): LawResult {
  const [parts, summary] = await Promise.all([
    Promise.all([...SUMMARY_PERCENTILES.map((p) => port.percentile(samples, p)), port.mean(samples)]),
    port.summarize(samples),
  ]);
  return firstBreach(
    parts.length,
    (i) => sameStatistic(samples, SUMMARY_PERCENTILES[i], summary[SUMMARY_FIELDS[i]], parts[i], tolerance),
    (i) => `The summary's ${SUMMARY_FIELDS[i]} is not what the same port gives when asked for it alone.`,
    parts,
  );
}
