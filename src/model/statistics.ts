import { type Scan, scan, select, workspace } from "./select.ts";
import { refuse, validateFinite } from "./validate.ts";

export type Samples = ArrayLike<number>;

/** Go's `LatencyStat`. */
export interface Summary {
  p50: number;
  p99: number;
  max: number;
  mean: number;
}

/**
 * A pool of scratch buffers. `copyAsNumbers` removes its buffer from the pool while it copies, in case a getter on the
 * samples calls back into this module.
 */
const freeWorkspaces = [workspace()];

/** Copies the samples into a scratch buffer. A value that is not a number becomes NaN, and is never coerced. */
function copyAsNumbers(samples: Samples, count: number): Float64Array {
  const getBuffer = freeWorkspaces.pop() ?? workspace();
  const values = getBuffer(count);
  for (let i = 0; i < count; i++) {
    const x = samples[i];
    values[i] = typeof x === "number" ? x : Number.NaN;
  }
  freeWorkspaces.push(getBuffer);
  return values;
}

function scanSamples(samples: Samples): Scan {
  const count = samples?.length;
  if (!Number.isInteger(count)) refuse("samples", "an array of numbers", samples);
  const scanned = scan(samples instanceof Float64Array ? samples : copyAsNumbers(samples, count), count);
  // If the sum is finite, so is every sample.
  if (Number.isFinite(scanned.sum)) return scanned;
  const badIndex = scanned.values.subarray(0, scanned.count).findIndex((x) => !Number.isFinite(x));
  return badIndex < 0 ? scanned : refuse(`samples[${badIndex}]`, "a finite number", samples[badIndex]);
}

/** Converts a 1-based rank to a 0-based index, clamped to `count` samples. */
export function indexOfRank(rank: number, count: number): number {
  return Math.min(Math.max(rank, 1), count) - 1;
}

/** Returns the index of percentile `p` in `count` sorted samples. As in Go, `p / 100` can round the rank up by one. */
export function nearestIndex(p: number, count: number): number {
  return indexOfRank(Math.ceil((p / 100) * count), count);
}

function meanOf({ sum, count }: Scan): number {
  validateFinite("the sum of the samples", sum);
  return count === 0 ? 0 : sum / count;
}

/** Returns the nearest-rank percentile, with `p` clamped to the range 0 to 100. Returns 0 if there are no samples. */
export function percentile(samples: Samples, p: number): number {
  validateFinite("p", p);
  const scanned = scanSamples(samples);
  return scanned.count === 0 ? 0 : select(scanned, [nearestIndex(p, scanned.count)])[0];
}

/** Returns the mean, summed from first to last. Returns 0 if there are no samples. */
export function mean(samples: Samples): number {
  return meanOf(scanSamples(samples));
}

/** Returns P50, P99, the maximum and the mean. All four are 0 if there are no samples. */
export function summarize(samples: Samples): Summary {
  const scanned = scanSamples(samples);
  if (scanned.count === 0) return { p50: 0, p99: 0, max: 0, mean: 0 };
  const [p50, p99] = select(scanned, [nearestIndex(50, scanned.count), nearestIndex(99, scanned.count)]);
  return { p50, p99, max: scanned.max, mean: meanOf(scanned) };
}
