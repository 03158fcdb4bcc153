// Inputs that are easier to read than a given one. The properties and the checker both shrink with these, because
// fast-check knows neither what people find round, nor that another seed may show the same fault in two messages.
import { plainSeed } from "../model/functions.ts";
import type { Run, Sampling } from "./law.ts";

/**
 * Plainer numbers than `value`, the plainest first: the usual ones, powers of ten towards it, then its first digits.
 */
function plainer(value: number, usual: readonly number[]): number[] {
  const exponent = value === 0 ? 0 : Math.log10(Math.abs(value));
  const powers = [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 40, 100, 200]
    .filter((power) => power <= Math.abs(exponent) + 1)
    .map((power) => Math.sign(value) * Number(`1e${Math.sign(exponent) * power}`));
  const digits = [1, 2, 3, 4, 6, 8, 12].map((precision) => Number(value.toPrecision(precision)));
  return before(value, [...new Set([...usual, ...powers, ...digits])]);
}

/** The part of a list that stands before a value, or all of it where the value is not there. */
function before<T>(value: T, list: readonly T[]): T[] {
  return list.includes(value) ? list.slice(0, list.indexOf(value)) : [...list];
}

/** The usual values of each fractional field of a run, the plainest first. */
export const USUAL = {
  jitterMs: [0, 1, 2, 10, 0.5],
  lossRate: [0, 0.5, 0.9, 0.1, 0.99, 0.999],
  intervalMs: [1, 0, 2, 10, 0.5, 0.1],
  rttMs: [2, 1, 4, 10, 60, 0.2, 0.1],
  rtoFactor: [2, 1, 3, 1.5, 0.5],
};
export type FractionalField = keyof typeof USUAL;
export const FRACTIONAL_FIELDS = Object.keys(USUAL) as FractionalField[];

/** A guarded value comes last, so that it stays only where the fault needs it. */
export function plainerValues(run: Run, field: FractionalField): number[] {
  const value = run[field];
  const values = plainer(value, value <= 0 ? [...USUAL[field], 0, -1] : USUAL[field]);
  return values.filter((x) => field !== "lossRate" || x < 1);
}

const PLAIN_SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
/** The first seed past each edge that a port may have. */
const ODD_SEEDS = [0, -1, 2 ** 31 - 1, 2 ** 31, 2 ** 32, 2n ** 53n + 1n];
const PLAIN_SAMPLES = [1, 2, 3, 0, -1, 0.5, 0.1];
const PLAIN_PS = [50, 25, 75, 10, 90, 100, 1, 99, 50.5, 0.5];
const GUARDED_PS = [0, 101, 200, -1];
const TINY_LISTS = [[1], [1, 2], [2, 1], [1, 2, 3], [3, 1, 2], [-1], [0.5], [10, 9], [1, 1, 2], [0.1, 0.2, 0.3]];
/** A run of this many messages is as short as a reader needs. */
const TINY_COUNT = 3;
/** Up to this many samples are changed one by one. More would take time that grows with the square of their number. */
const FEW_SAMPLES = 8;

/**
 * One way to make an input simpler: the changes to try, the boldest first. Each makes it shorter, or leaves it as long
 * and makes it plainer in one field. So shrinking comes to an end.
 */
export type Move<Input> = (input: Input) => Partial<Input>[];

/** Sizes on the way down to a limit that lies anywhere below. Powers of two are the likeliest limits. */
function smallerSizes(size: number): number[] {
  const power = 2 ** Math.floor(Math.log2(size - 1));
  // Each try at a large size is costly, so those come down in fewer and coarser steps.
  const steps = Array.from({ length: size > 5000 ? 3 : Math.log2(size) }, (_, i) => size - (size >> (i + 1)));
  const sizes = [size >> 1, power, power + 1, ...steps];
  return [...new Set(sizes)].filter((one) => one > 0 && one < size);
}

/** Three messages or fewer, on seeds and links where those are likely to block. */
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
    const ladder = [...(count > 1000 ? [1] : PLAIN_SEEDS), ...(seed > 0 && seed < 1000 ? [] : ODD_SEEDS)];
    return before(plainSeed(seed), ladder).map((other) => ({ seed: other }));
  },
];

export const RUN_MOVES: Move<Run>[] = [
  tinyRuns,
  ...SEEDED_MOVES,
  ({ streams }) => {
    const ladder = streams > 4 ? [1, 2, 3, 4, ...smallerSizes(streams)] : [1, 2, 3, 4, 0, -1];
    return before(streams, ladder).map((fewer) => ({ streams: fewer }));
  },
  // Whole timeouts are easier to follow than jitter, where they show the fault as well.
  ({ jitterMs, count }) =>
    jitterMs > 0 && count <= TINY_COUNT ? PLAIN_SEEDS.map((seed) => ({ seed, lossRate: 0.5, jitterMs: 0 })) : [],
  ...FRACTIONAL_FIELDS.map(
    (field): Move<Run> =>
      (run) =>
        plainerValues(run, field).map((value) => ({ [field]: value })),
  ),
];

/** The samples 1 to n, or else each sample's place among the distinct ones, which keeps their order and their ties. */
const wholeSamples: Move<Sampling> = ({ samples }) => {
  if (samples.length <= FEW_SAMPLES) return [];
  const distinct = new Set(new Float64Array(samples).sort());
  const placeOf = new Map([...distinct].map((x, i) => [x, i + 1]));
  const lists = [samples.map((_, i) => i + 1), samples.map((x) => placeOf.get(x) ?? x)];
  const own = lists.findIndex((list) => list.every((x, i) => x === samples[i]));
  return lists.slice(0, own < 0 ? undefined : own).map((list) => ({ samples: list }));
};

export const SAMPLE_MOVES: Move<Sampling>[] = [
  ({ samples, p }) =>
    TINY_LISTS.filter(({ length }) => length < samples.length).flatMap((list) =>
      [p, ...PLAIN_PS].map((value) => ({ samples: list, p: value })),
    ),
  // A fault may lie at either end of the list, or need both.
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
  wholeSamples,
  ({ p }) => plainer(p, p > 0 && p <= 100 ? PLAIN_PS : [...PLAIN_PS, ...GUARDED_PS]).map((value) => ({ p: value })),
  ({ samples }) =>
    (samples.length <= FEW_SAMPLES ? samples : []).flatMap((x, i) =>
      plainer(x, PLAIN_SAMPLES).map((value) => ({ samples: samples.with(i, value) })),
    ),
];

/** Every input that one of the moves leads to. */
export function simplerBy<Input>(moves: readonly Move<Input>[], input: Input): Input[] {
  return moves.flatMap((move) => move(input)).map((change) => ({ ...input, ...change }));
}
