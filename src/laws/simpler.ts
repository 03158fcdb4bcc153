// Inputs that are easier to read than a given one. The properties and the checker both shrink with these, because
// fast-check knows neither what people find round, nor that another seed may show the same fault in two messages.
import type { Run, Sampling } from "./law.ts";

/**
 * Plainer numbers than `value`, the plainest first: the usual ones, powers of ten towards it, then its first digits.
 */
export function plainer(value: number, usual: readonly number[]): number[] {
  const exponent = value === 0 ? 0 : Math.log10(Math.abs(value));
  const powers = [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 40, 100, 200]
    .filter((power) => power <= Math.abs(exponent) + 1)
    .map((power) => Math.sign(value) * Number(`1e${Math.sign(exponent) * power}`));
  const digits = [1, 2, 3, 4, 6, 8, 12].map((precision) => Number(value.toPrecision(precision)));
  return before(value, [...new Set([...usual, ...powers, ...digits])]);
}

/** The part of a list that stands before a value, or all of it where the value is not there. */
export function before<T>(value: T, list: readonly T[]): T[] {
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

export const PLAIN_SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12];
export const PLAIN_SAMPLES = [1, 2, 3, 0, -1, 0.5, 0.1];
export const PLAIN_PS = [50, 25, 75, 10, 90, 100, 1, 99, 50.5, 0.5];
export const TINY_LISTS = [[1], [1, 2], [2, 1], [1, 2, 3], [3, 1, 2], [-1], [0.5], [10, 9], [1, 1, 2], [0.1, 0.2, 0.3]];
/** A run of this many messages is as short as a reader needs. */
export const TINY_COUNT = 3;

/** Changes that leave a run with three messages or fewer, on seeds and links where those are likely to block. */
export function tinyRuns({ seed, count, lossRate, streams, intervalMs, rttMs }: Run): Partial<Run>[] {
  const layouts = [{}, { streams: 1, intervalMs: Math.min(intervalMs, rttMs / 2) }, { streams: Math.min(streams, 2) }];
  const changes: Partial<Run>[] = [];
  for (let size = 1; size <= Math.min(TINY_COUNT, count - 1); size++) {
    for (const layout of size === 1 ? [{}] : layouts) {
      for (const loss of new Set([Math.min(lossRate, 0.99), 0.5, 0.9])) {
        for (const other of [seed, ...PLAIN_SEEDS])
          changes.push({ ...layout, count: size, lossRate: loss, seed: other });
      }
    }
  }
  return changes;
}

/** Each of these is shorter than the run, or as long and plainer in one field. So shrinking comes to an end. */
export function simplerRuns(run: Run): Run[] {
  const shorter = run.count > 1 ? [run.count >> 1, run.count - 1] : [];
  const changes: Partial<Run>[] = [
    ...tinyRuns(run),
    ...shorter.map((count) => ({ count })),
    ...before(run.streams, [1, 2, 3, 4]).map((streams) => ({ streams })),
    ...before(run.seed, PLAIN_SEEDS).map((seed) => ({ seed })),
    ...FRACTIONAL_FIELDS.flatMap((field) => plainerValues(run, field).map((value) => ({ [field]: value }))),
  ];
  return changes.map((change) => ({ ...run, ...change }));
}

export function simplerSamplings({ samples, p }: Sampling): Sampling[] {
  const half = samples.length >> 1;
  const lessOne = samples.map((_, i) => samples.toSpliced(i, 1));
  const shorter = half > 0 ? [samples.slice(0, half), samples.slice(half), ...lessOne] : [];
  const rounder = samples.flatMap((x, i) => plainer(x, PLAIN_SAMPLES).map((value) => samples.with(i, value)));
  const tiny = TINY_LISTS.filter(({ length }) => length < samples.length);
  return [
    ...tiny.flatMap((list) => [p, ...PLAIN_PS].map((value) => ({ samples: list, p: value }))),
    ...shorter.map((list) => ({ samples: list, p })),
    ...plainer(p, PLAIN_PS).map((value) => ({ samples, p: value })),
    ...rounder.map((list) => ({ samples: list, p })),
  ];
}
