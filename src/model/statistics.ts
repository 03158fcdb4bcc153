import { type Survey, select, survey } from "./select.ts";
import { refuse, validateFinite } from "./validate.ts";

export type Samples = ArrayLike<number>;

/** Go's `LatencyStat`. */
export interface Summary {
  p50: number;
  p99: number;
  max: number;
  mean: number;
}

function validateSamples(samples: Samples): void {
  for (let i = 0; i < samples.length; i++) {
    if (!Number.isFinite(samples[i])) refuse(`samples[${i}]`, "a finite number", samples[i]);
  }
}

function read(samples: Samples): { values: Float64Array; found: Survey } {
  if (!Number.isInteger(samples?.length)) refuse("samples", "an array of numbers", samples);
  const typed = samples instanceof Float64Array;
  if (!typed) validateSamples(samples);
  const values = typed ? samples : new Float64Array(samples);
  const found = survey(values);
  // A finite sum vouches for every sample.
  if (!Number.isFinite(found.sum)) validateSamples(samples);
  return { values, found };
}

/** Where Go finds percentile `p` among `count` sorted samples. It divides first, which can round one rank up. */
export function nearestIndex(p: number, count: number): number {
  return Math.min(Math.max(Math.ceil((p / 100) * count), 1), count) - 1;
}

function meanOf(sum: number, count: number): number {
  validateFinite("the sum of the samples", sum);
  return count === 0 ? 0 : sum / count;
}

/** The nearest-rank percentile, for `p` from 0 to 100; beyond, the least or greatest sample. 0 with no samples. */
export function percentile(samples: Samples, p: number): number {
  validateFinite("p", p);
  const { values, found } = read(samples);
  return values.length === 0 ? 0 : select(values, found, [nearestIndex(p, values.length)])[0];
}

/** The mean, summed in order. 0 with no samples. */
export function mean(samples: Samples): number {
  return meanOf(read(samples).found.sum, samples.length);
}

/** P50, P99, the maximum and the mean. All 0 with no samples. */
export function summarize(samples: Samples): Summary {
  const { values, found } = read(samples);
  const count = values.length;
  if (count === 0) return { p50: 0, p99: 0, max: 0, mean: 0 };
  const [p50, p99] = select(values, found, [nearestIndex(50, count), nearestIndex(99, count)]);
  return { p50, p99, max: found.max, mean: meanOf(found.sum, count) };
}
