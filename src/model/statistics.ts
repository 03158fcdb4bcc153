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

/** A getter among the samples may call the statistics again, so a copy holds its workspace until it is complete. */
const freeWorkspaces = [workspace()];

/** Nothing but a number is read as one: the rest become NaN. */
function copyOf(samples: Samples, count: number): Float64Array {
  const room = freeWorkspaces.pop() ?? workspace();
  const values = room(count);
  for (let i = 0; i < count; i++) {
    const x = samples[i];
    values[i] = typeof x === "number" ? x : Number.NaN;
  }
  freeWorkspaces.push(room);
  return values;
}

function read(samples: Samples): Scan {
  const count = samples?.length;
  if (!Number.isInteger(count)) refuse("samples", "an array of numbers", samples);
  const found = scan(samples instanceof Float64Array ? samples : copyOf(samples, count), count);
  // A finite sum vouches for every sample.
  if (Number.isFinite(found.sum)) return found;
  const bad = found.values.subarray(0, found.count).findIndex((x) => !Number.isFinite(x));
  return bad < 0 ? found : refuse(`samples[${bad}]`, "a finite number", samples[bad]);
}

/** The index of a rank that counts from 1, kept within `count` samples. */
export function indexOfRank(rank: number, count: number): number {
  return Math.min(Math.max(rank, 1), count) - 1;
}

/** Where Go finds percentile `p` among `count` sorted samples. It divides first, which can round one rank up. */
export function nearestIndex(p: number, count: number): number {
  return indexOfRank(Math.ceil((p / 100) * count), count);
}

function meanOf({ sum, count }: Scan): number {
  validateFinite("the sum of the samples", sum);
  return count === 0 ? 0 : sum / count;
}

/** The nearest-rank percentile, for `p` from 0 to 100; beyond, the least or greatest sample. 0 with no samples. */
export function percentile(samples: Samples, p: number): number {
  validateFinite("p", p);
  const found = read(samples);
  return found.count === 0 ? 0 : select(found, [nearestIndex(p, found.count)])[0];
}

/** The mean, summed in order. 0 with no samples. */
export function mean(samples: Samples): number {
  return meanOf(read(samples));
}

/** P50, P99, the maximum and the mean. All 0 with no samples. */
export function summarize(samples: Samples): Summary {
  const found = read(samples);
  const { count, max } = found;
  if (count === 0) return { p50: 0, p99: 0, max: 0, mean: 0 };
  const [p50, p99] = select(found, [nearestIndex(50, count), nearestIndex(99, count)]);
  return { p50, p99, max, mean: meanOf(found) };
}
