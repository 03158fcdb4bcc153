// Order statistics without sorting: count the samples into buckets, keep the bucket that holds the rank, repeat.
// No step compares two samples, so their order hardly matters to the time.

const MAX_BUCKETS = 4096;
const FEW = 12;
/** Samples spread over many magnitudes leave a bucket slowly. After this many rounds, sorting is surer. */
const MAX_ROUNDS = 5;
const counts = new Int32Array(MAX_BUCKETS + 1);

export interface Range {
  readonly min: number;
  readonly max: number;
}

export interface Survey extends Range {
  /** Added in order, from 0, as Go does. */
  readonly sum: number;
}

export function survey(samples: Float64Array): Survey {
  let min = Infinity;
  let max = -Infinity;
  let sum = 0;
  for (let i = 0; i < samples.length; i++) {
    const x = samples[i];
    if (x < min) min = x;
    if (x > max) max = x;
    sum += x;
  }
  return { min, max, sum };
}

/** The samples that sorting would put at these indices. */
export function select(samples: Float64Array, range: Range, indices: number[], round = 0): number[] {
  const { min, max } = range;
  if (min === max) return indices.map(() => min);
  const buckets = Math.min(samples.length >> 1, MAX_BUCKETS);
  const scale = buckets / (max - min);
  if (samples.length <= FEW || round === MAX_ROUNDS || scale === 0 || scale === Infinity) {
    const sorted = samples.slice().sort();
    return indices.map((index) => sorted[index]);
  }
  count(samples, min, scale, buckets);
  const parts = indices.map((index) => {
    let bucket = 0;
    let rest = index;
    while (rest >= counts[bucket]) rest -= counts[bucket++];
    return { members: gather(samples, min, scale, bucket), rest };
  });
  return parts.map(({ members, rest }) => select(members, survey(members), [rest], round + 1)[0]);
}

function count(samples: Float64Array, min: number, scale: number, buckets: number): void {
  counts.fill(0, 0, buckets + 1);
  for (let i = 0; i < samples.length; i++) counts[((samples[i] - min) * scale) | 0]++;
}

function gather(samples: Float64Array, min: number, scale: number, bucket: number): Float64Array {
  const members = new Float64Array(counts[bucket]);
  let found = 0;
  for (let i = 0; found < members.length; i++) {
    members[found] = samples[i];
    found += +((((samples[i] - min) * scale) | 0) === bucket);
  }
  return members;
}
