// Order statistics without sorting: count the samples into buckets, keep the bucket that holds the rank, repeat.
// No step compares two samples, so no order of them makes it slow.

const MAX_BUCKETS = 4096;
/** Up to this many, insertion sort is quicker than another round. */
const FEW = 16;
/** Samples spread over many magnitudes leave a bucket slowly. After this many rounds, sorting is surer. */
const MAX_ROUNDS = 5;
const counts = new Int32Array(MAX_BUCKETS + 1);

/** Gives an array of at least some length. A short one is reused: making it costs as much as selecting from it. */
export function workspace(): (length: number) => Float64Array {
  const kept = new Float64Array(16_384);
  return (length) => (length <= kept.length ? kept : new Float64Array(length));
}

const room = workspace();

/** The first `count` of `values`, and what one pass over them shows. */
export interface Scan {
  readonly values: Float64Array;
  readonly count: number;
  readonly min: number;
  readonly max: number;
  /** Added in order, from 0, as Go does. */
  readonly sum: number;
  /** How many are below the one before. */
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
  if (count > FEW) return values.slice(0, count).sort();
  const sorted = room(count);
  for (let i = 0; i < count; i++) {
    const x = values[i];
    let at = i;
    for (; at > 0 && sorted[at - 1] > x; at--) sorted[at] = sorted[at - 1];
    sorted[at] = x;
  }
  return sorted;
}

function tally({ values, count, min }: Scan, scale: number, buckets: number): void {
  counts.fill(0, 0, buckets + 1);
  for (let i = 0; i < count; i++) counts[((values[i] - min) * scale) | 0]++;
}

/** The `size` samples of one bucket. Writing never overtakes reading, so the samples may be in `room` themselves. */
function gather({ values, min }: Scan, scale: number, bucket: number, size: number): Scan {
  const members = room(size);
  for (let i = 0, found = 0; found < size; i++) {
    const x = values[i];
    members[found] = x;
    found += +((((x - min) * scale) | 0) === bucket);
  }
  return scan(members, size);
}

/** The samples that sorting would put at these indices. */
export function select(samples: Scan, indices: number[], round = 0): number[] {
  const { values, count, min, max, falls } = samples;
  if (falls === 0) return indices.map((index) => values[index]);
  if (falls === count - 1) return indices.map((index) => values[falls - index]);
  if (count <= FEW || round === MAX_ROUNDS) {
    const sorted = sortedCopy(samples);
    return indices.map((index) => sorted[index]);
  }
  const buckets = Math.min(count >> 1, MAX_BUCKETS);
  // Where this overflows or underflows, every sample falls in the first bucket until the rounds run out.
  const scale = buckets / (max - min);
  tally(samples, scale, buckets);
  // All are placed before any is followed up, since the next round counts afresh.
  const places = indices.map((index) => {
    let bucket = 0;
    let rest = index;
    while (rest >= counts[bucket]) rest -= counts[bucket++];
    return { bucket, size: counts[bucket], rest };
  });
  return places.map(({ bucket, size, rest }) => select(gather(samples, scale, bucket, size), [rest], round + 1)[0]);
}
