// Shrinking: proposes inputs that are easier to read than a failing one. The properties and the checker both use this
// in place of fast-check's shrinker, which does not know which numbers look round, or that another seed may show the
// same bug in two messages.
import { plainSeed } from "../model/functions.ts";
import type { Run, Sampling } from "./law.ts";

/**
 * Returns numbers that are simpler than `value`, simplest first: the `usual` ones, then powers of ten up to its
 * magnitude, then `value` rounded to a few digits.
 */
function simplerNumbers(value: number, usual: readonly number[]): number[] {
  const exponent = value === 0 ? 0 : Math.log10(Math.abs(value));
  const powers = [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 40, 100, 200]
    .filter((power) => power <= Math.abs(exponent) + 1)
    .map((power) => Math.sign(value) * Number(`1e${Math.sign(exponent) * power}`));
  const digits = [1, 2, 3, 4, 6, 8, 12].map((precision) => Number(value.toPrecision(precision)));
  return itemsBefore(value, [...new Set([...usual, ...powers, ...digits])]);
}

/** Returns the items of `list` before `value`, or the whole list if it does not contain `value`. */
function itemsBefore<T>(value: T, list: readonly T[]): T[] {
  return list.includes(value) ? list.slice(0, list.indexOf(value)) : [...list];
}

/** The preferred values for each non-integer field of a run, simplest first. */
const PLAIN_VALUES = {
  jitterMs: [0, 1, 2, 10, 0.5],
  lossRate: [0, 0.5, 0.9, 0.1, 0.99, 0.999],
  intervalMs: [1, 0, 2, 10, 0.5, 0.1],
  rttMs: [2, 1, 4, 10, 60, 0.2, 0.1],
  rtoFactor: [2, 1, 3, 1.5, 0.5],
};
export type FractionalField = keyof typeof PLAIN_VALUES;
export const FRACTIONAL_FIELDS = Object.keys(PLAIN_VALUES) as FractionalField[];

/**
 * Returns simpler values for one field. If the value is <= 0, the ordinary values come first, and then 0 and -1. So
 * shrinking leaves it <= 0 only if the bug needs that.
 */
export function plainerValues(run: Run, field: FractionalField): number[] {
  const value = run[field];
  const values = simplerNumbers(value, value <= 0 ? [...PLAIN_VALUES[field], 0, -1] : PLAIN_VALUES[field]);
  return values.filter((x) => field !== "lossRate" || x < 1);
}

const PLAIN_SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
/** Seeds at the boundaries where a port may break: 0, negative, and the limits of int32, uint32 and a double. */
const BOUNDARY_SEEDS = [0, -1, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2n ** 53n + 1n];
const PLAIN_SAMPLES = [1, 2, 3, 0, -1, 0.5, 0.1];
const PLAIN_PS = [50, 25, 75, 10, 90, 100, 1, 99, 50.5, 0.5];
const GUARDED_PS = [0, 101, 200, -1];
const TINY_LISTS = [[1], [1, 2], [2, 1], [1, 2, 3], [3, 1, 2], [-1], [0.5], [10, 9], [1, 1, 2], [0.1, 0.2, 0.3]];
/** A run of this many messages is short enough to read. */
const TINY_COUNT = 3;
/** Lists up to this length are simplified one sample at a time. That takes quadratic time, so longer ones are not. */
const FEW_SAMPLES = 8;

/**
 * One shrinking strategy. It returns the changes to try, biggest simplification first. Each change either shortens the
 * input, or keeps its length and simplifies a field, so shrinking terminates.
 */
export type Move<Input> = (input: Input) => Partial<Input>[];

/** Returns smaller sizes to try, to find the size at which a bug starts. That is most often a power of two. */
function smallerSizes(size: number): number[] {
  const power = 2 ** Math.floor(Math.log2(size - 1));
  // Each try at a large size is costly, so those come down in fewer and coarser steps.
  const steps = Array.from({ length: size > 5000 ? 3 : Math.log2(size) }, (_, i) => size - (size >> (i + 1)));
  const sizes = [size >> 1, power, power + 1, ...steps];
  return [...new Set(sizes)].filter((one) => one > 0 && one < size);
}

/** Proposes runs of at most three messages, with seeds and settings that make blocking likely. */
const tinyRuns: Move<Run> = ({ seed, count, lossRate, streams, intervalMs, rttMs }) => {
  const layouts = [{}, { streams: 1, intervalMs: Math.min(intervalMs, rttMs / 2) }, { streams: Math.min(streams, 2) }];
  const changes: Partial<Run>[] = [];
  for (let size = 1; size <= Math.min(TINY_COUNT, count - 1); size++) {
    for (const layout of size === 1 ? [{}] : layouts) {
      for (const loss of new Set([lossRate, 0.5, 0.9])) {
        for (const other of [seed, ...PLAIN_SEEDS])
          changes.push({ ...layout, count: size, lossRate: loss, seed: other });
      }
    }
  }
  return changes;
};

export const SEEDED_MOVES: Move<Pick<Run, "seed" | "count">>[] = [
  ({ count }) => smallerSizes(count).map((size) => ({ count: size })),
  ({ seed, count }) => {
    const candidates = [...(count > 1000 ? [1] : PLAIN_SEEDS), ...(seed > 0 && seed < 1000 ? [] : BOUNDARY_SEEDS)];
    return itemsBefore(plainSeed(seed), candidates).map((other) => ({ seed: other }));
  },
];

export const RUN_MOVES: Move<Run>[] = [
  tinyRuns,
  ...SEEDED_MOVES,
  ({ streams }) => {
    const candidates = streams > 4 ? [1, 2, 3, 4, ...smallerSizes(streams)] : [1, 2, 3, 4, 0, -1];
    return itemsBefore(streams, candidates).map((fewer) => ({ streams: fewer }));
  },
  // Try loss in place of jitter, since whole timeouts are easier for a reader to follow.
  ({ jitterMs, count }) =>
    jitterMs > 0 && count <= TINY_COUNT ? PLAIN_SEEDS.map((seed) => ({ seed, lossRate: 0.5, jitterMs: 0 })) : [],
  ...FRACTIONAL_FIELDS.map((field) => (run: Run) => plainerValues(run, field).map((value) => ({ [field]: value }))),
];

/** Proposes integer samples: 1 to n, or else each sample's dense rank, which preserves order and ties. */
const integerSamples: Move<Sampling> = ({ samples }) => {
  if (samples.length <= FEW_SAMPLES) return [];
  const distinct = new Set(new Float64Array(samples).sort());
  const rankOf = new Map([...distinct].map((x, i) => [x, i + 1]));
  const lists = [samples.map((_, i) => i + 1), samples.map((x) => rankOf.get(x) ?? x)];
  const currentIndex = lists.findIndex((list) => list.every((x, i) => x === samples[i]));
  return lists.slice(0, currentIndex < 0 ? undefined : currentIndex).map((list) => ({ samples: list }));
};

export const SAMPLE_MOVES: Move<Sampling>[] = [
  ({ samples, p }) =>
    TINY_LISTS.filter(({ length }) => length < samples.length).flatMap((list) =>
      [p, ...PLAIN_PS].map((value) => ({ samples: list, p: value })),
    ),
  // Keep the start of the list, its end, or both ends, since a fault may need any of those.
  ({ samples }) =>
    smallerSizes(samples.length).flatMap((size) => [
      { samples: samples.slice(0, size) },
      { samples: samples.slice(-size) },
      { samples: samples.toSpliced(size >> 1, samples.length - size) },
    ]),
  ({ samples }) =>
    samples.length > 1 && samples.length <= 4 * FEW_SAMPLES
      ? samples.map((_, i) => ({ samples: samples.toSpliced(i, 1) }))
      : [],
  integerSamples,
  ({ p }) =>
    simplerNumbers(p, p > 0 && p <= 100 ? PLAIN_PS : [...PLAIN_PS, ...GUARDED_PS]).map((value) => ({ p: value })),
  ({ samples }) =>
    (samples.length <= FEW_SAMPLES ? samples : []).flatMap((x, i) =>
      simplerNumbers(x, PLAIN_SAMPLES).map((value) => ({ samples: samples.with(i, value) })),
    ),
];

/** Returns every input that one step of one of the `moves` produces. */
export function simplerBy<Input>(moves: readonly Move<Input>[], input: Input): Input[] {
  return moves.flatMap((move) => move(input)).map((change) => ({ ...input, ...change }));
}
