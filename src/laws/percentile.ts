// Laws of the statistics.
import { firstBreach, type Implementation, type Outcome, pick, type Sampling } from "./law.ts";
import { indexOfRank, meanBound, roundedIndices, type Tolerance } from "./tolerance.ts";

/** The percentile v is a sample, with 100 * #(x < v) <= p * n <= 100 * #(x <= v). With no samples it is 0. */
export async function nearestRank(port: Implementation, { samples, p }: Sampling): Outcome {
  const value = await port.percentile(samples, p);
  if (samples.length === 0) return value === 0 ? undefined : { message: "With no samples, P is 0.", expected: [0] };
  if (!samples.includes(value)) return { message: `P${p} is not one of the samples.` };
  const position = Math.min(Math.max(p, 0), 100) * samples.length;
  // A fractional p rounds in Go's two operations and in ours.
  const slack = Number.isInteger(p) ? 0 : position * 2 ** -50;
  const below = samples.filter((x) => x < value).length;
  const upTo = samples.filter((x) => x <= value).length;
  if (100 * below <= position + slack && position - slack <= 100 * upTo) return undefined;
  return { message: `P${p} cannot have ${below} of ${samples.length} samples below it and ${upTo} at or below it.` };
}

/** Where p% of n needs no rounding, the rank is its ceiling. The bounds alone allow one rank more. */
export async function rankCeiling(port: Implementation, input: Sampling, tolerance: Tolerance): Outcome {
  const { samples } = input;
  if (samples.length === 0) return undefined;
  const eighths = pick(input, [4, 2, 6, 1, 3, 5, 7, 8]);
  const p = eighths * 12.5;
  const value = await port.percentile(samples, p);
  const sorted = Float64Array.from(samples).sort();
  const index = indexOfRank(Math.ceil((eighths * samples.length) / 8), samples.length);
  const allowed = tolerance.rounds ? roundedIndices(p, samples.length) : [index];
  if (allowed.some((i) => sorted[i] === value)) return undefined;
  return { message: `P${p} of ${samples.length} samples is the one of rank ${index + 1}.`, expected: [sorted[index]] };
}

/** A percentile never falls as p rises. */
export async function risesWithP(port: Implementation, input: Sampling): Outcome {
  const { samples, p } = input;
  const higher = Math.max(p, Math.min(p + pick(input, [1e-9, 0.5, 10, 50]), 100));
  const [low, high] = await Promise.all([port.percentile(samples, p), port.percentile(samples, higher)]);
  return low <= high ? undefined : { message: `P${higher} is below P${p}.` };
}

/** A percentile ignores the order of the samples. */
export async function ignoresOrder(port: Implementation, input: Sampling): Outcome {
  const { samples, p } = input;
  const reordered = pick(input, [samples.toReversed(), samples.toSorted((a, b) => a - b)]);
  const [first, second] = await Promise.all([port.percentile(samples, p), port.percentile(reordered, p)]);
  return first === second ? undefined : { message: `Reordering the samples changes P${p}.`, expected: [first] };
}

/** The mean is the sum over the count, to within rounding, and 0 with no samples. */
export async function meanOfSum(port: Implementation, { samples }: Sampling): Outcome {
  const value = await port.mean(samples);
  // From the other end, so that this is not Go's sum again. Each of the two sums is within the bound.
  const expected = samples.reduceRight((sum, x) => sum + x, 0) / Math.max(samples.length, 1);
  if (Math.abs(value - expected) <= 2 * meanBound(samples)) return undefined;
  return { message: "The mean is not the sum of the samples over their number.", expected: [expected] };
}

export const SUMMARY_FIELDS = ["p50", "p99", "max", "mean"] as const;
export const SUMMARY_PERCENTILES = [50, 99, 100];

/** `summarize` gives P50, P99, P100 and the mean. */
export async function summaryParts(port: Implementation, { samples }: Sampling, tolerance: Tolerance): Outcome {
  const [parts, summary] = await Promise.all([
    Promise.all([...SUMMARY_PERCENTILES.map((p) => port.percentile(samples, p)), port.mean(samples)]),
    port.summarize(samples),
  ]);
  const sorted = Float64Array.from(samples).sort();
  const roundsTo = (i: number, value: number): boolean =>
    i === 3
      ? Math.abs(value - parts[i]) <= 2 * meanBound(samples)
      : roundedIndices(SUMMARY_PERCENTILES[i], samples.length).some((index) => sorted[index] === value);
  return firstBreach(
    parts.length,
    (i) => summary[SUMMARY_FIELDS[i]] === parts[i] || (tolerance.rounds && roundsTo(i, summary[SUMMARY_FIELDS[i]])),
    (i) => `The summary's ${SUMMARY_FIELDS[i]} is not what the same port gives when asked for it alone.`,
    parts,
  );
}
