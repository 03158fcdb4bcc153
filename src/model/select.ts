// Finds the k-th smallest sample without sorting: count the samples into buckets, keep the bucket that holds the k-th,
// and repeat. Unlike quickselect it has no pivot, so no order of the samples makes it slow.

const MAX_BUCKETS = 4096;
/** The most samples to insertion-sort. For so few, that is quicker than another round of buckets. */
const MAX_INSERTION_SORT = 16;
/** How many rounds to try before sorting. If samples span many magnitudes, most stay in one bucket each round. */
const MAX_ROUNDS = 5;
const counts = new Int32Array(MAX_BUCKETS + 1);

/** Returns a function that gives a scratch array of at least `length`. Short ones share a buffer, for speed. */
export function workspace(): (length: number) => Float64Array {
  const buffer = new Float64Array(16_384);
  return (length) => (length <= buffer.length ? buffer : new Float64Array(length));
}

const getBuffer = workspace();

/** The samples, which are the first `count` entries of `values`, with the statistics from one pass over them. */
export interface Scan {
  readonly values: Float64Array;
  readonly count: number;
  readonly min: number;
  readonly max: number;
  /** Summed from first to last, so that it rounds as Go's sum does. */
  readonly sum: number;
  /** How many samples are less than the previous sample. It is 0 if they are already sorted. */
  readonly falls: number;
}

export function scan(values: Float64Array, count: number): Scan {
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  let falls = 0;
  let last = -Infinity;
  for (let i = 0; i < count; i++) {
    const x = values[i];
    if (x < min) min = x;
    if (x > max) max = x;
    sum += x;
    falls += +(x < last);
    last = x;
  }
  return { values, count, min, max, sum, falls };
}

function sortedCopy({ values, count }: Scan): Float64Array {
  if (count > MAX_INSERTION_SORT) return values.slice(0, count).sort();
  const sorted = getBuffer(count);
  for (let i = 0; i < count; i++) {
    const x = values[i];
    let at = i;
    for (; at > 0 && sorted[at - 1] > x; at--) sorted[at] = sorted[at - 1];
    sorted[at] = x;
  }
  return sorted;
}

function countIntoBuckets({ values, count, min }: Scan, scale: number, buckets: number): void {
  counts.fill(0, 0, buckets + 1);
  for (let i = 0; i < count; i++) counts[((values[i] - min) * scale) | 0]++;
}

/**
 * Keeps only the `size` samples of one bucket. The write index never overtakes the read index, so `members` may be the
 * same buffer as `values`.
 */
function keepBucket({ values, min }: Scan, scale: number, bucket: number, size: number): Scan {
  const members = getBuffer(size);
  for (let i = 0, found = 0; found < size; i++) {
    const x = values[i];
    members[found] = x;
    found += +((((x - min) * scale) | 0) === bucket);
  }
  return scan(members, size);
}

/** Returns the samples that an ascending sort would put at these indices. */
export function select(samples: Scan, indices: number[], round = 0): number[] {
  const { values, count, min, max, falls } = samples;
  if (falls === 0) return indices.map((index) => values[index]);
  if (falls === count - 1) return indices.map((index) => values[falls - index]);
  if (count <= MAX_INSERTION_SORT || round === MAX_ROUNDS) {
    const sorted = sortedCopy(samples);
    return indices.map((index) => sorted[index]);
  }
  const buckets = Math.min(count >> 1, MAX_BUCKETS);
  // If `scale` is 0 or infinite, every sample lands in bucket 0, and the sort after MAX_ROUNDS gives the answer.
  const scale = buckets / (max - min);
  countIntoBuckets(samples, scale, buckets);
  // Find the bucket of every index before recursing, because the recursion overwrites `counts`.
  const places = indices.map((index) => {
    let bucket = 0;
    let rank = index;
    while (rank >= counts[bucket]) rank -= counts[bucket++];
    return { bucket, size: counts[bucket], rank };
  });
  return places.map(({ bucket, size, rank }) => select(keepBucket(samples, scale, bucket, size), [rank], round + 1)[0]);
}
