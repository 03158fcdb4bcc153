// Known mistakes in the statistics: other definitions of a percentile, and bugs in the mean and the summary. Each has
// one or more `Variant`s, which compute the statistic with that mistake.
import { indexOfRank, mean, nearestIndex } from "../../model/statistics.ts";
import type { Variant } from "../judge/variant.ts";
import { type ModelCause, modelCause } from "./cause.ts";

const REFERENCE_RULE = "The reference takes rank ceil(p / 100 × n), counting from 1.";

/** A formula for the rank of a percentile among n samples, counted from 1. `percentOf(m)` gives p% of m. */
type RankFormula = (percentOf: (n: number) => number, n: number, p: number) => number;

const pickAtRank = (rank: RankFormula): Variant => ({
  percentile: (sorted, percentOf, p) => sorted[indexOfRank(rank(percentOf, sorted.length, p), sorted.length)],
});

const interpolateAt = (rank: RankFormula): Variant => ({
  percentile: (sorted, percentOf, p) => {
    const at = rank(percentOf, sorted.length, p);
    const [low, high] = [Math.floor(at), Math.ceil(at)].map((whole) => sorted[indexOfRank(whole, sorted.length)]);
    return low + (high - low) * (at - Math.floor(at));
  },
});

const halfToEven = (x: number): number => (x % 1 === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const ROUNDINGS = [Math.round, halfToEven];

export const STATISTIC_CAUSES: readonly ModelCause[] = [
  modelCause(
    "rank-floor-plus-one",
    `takes index floor(p / 100 × n), one too high where that is whole. ${REFERENCE_RULE}`,
    pickAtRank((percentOf, n) => Math.floor(percentOf(n)) + 1),
  ),
  modelCause(
    "rank-as-index",
    `uses the rank as an index from 0, without taking 1 off. ${REFERENCE_RULE}`,
    pickAtRank((percentOf, n) => Math.ceil(percentOf(n)) + 1),
  ),
  modelCause(
    "rank-not-ceiling",
    `rounds the rank down or to the nearest. ${REFERENCE_RULE}`,
    ...[Math.floor, ...ROUNDINGS].map((round) => pickAtRank((percentOf, n) => round(percentOf(n)))),
  ),
  modelCause(
    "rank-over-n-minus-one",
    `takes p% of n - 1 as an index. ${REFERENCE_RULE}`,
    ...[Math.floor, Math.ceil, ...ROUNDINGS].map((round) => pickAtRank((percentOf, n) => round(percentOf(n - 1)) + 1)),
  ),
  modelCause(
    "interpolated",
    `interpolates between two samples, as NumPy and spreadsheets do. ${REFERENCE_RULE}`,
    interpolateAt((percentOf, n) => percentOf(n - 1) + 1),
    interpolateAt((percentOf, n) => percentOf(n + 1)),
    interpolateAt((percentOf, n) => percentOf(n) + 0.5),
  ),
  modelCause(
    "p-as-fraction",
    "reads p as a fraction of 1. It runs from 0 to 100.",
    pickAtRank((_, n, p) => Math.ceil(p * n)),
  ),
  modelCause(
    "p-as-integer",
    "cuts p to a whole number. In the reference it is a float: P99.9 is not P99.",
    pickAtRank((_, n, p) => nearestIndex(Math.trunc(p), n) + 1),
    pickAtRank((_, n, p) => Math.ceil((Math.trunc(p) * n) / 100)),
  ),
  modelCause("unsorted", "picks from the samples as they come. The reference sorts a copy first.", {
    sort: (samples) => samples,
  }),
  modelCause(
    "sorted-as-text",
    "sorts the samples as text, so that 10 comes before 9. The reference sorts them as numbers.",
    { sort: (samples) => samples.toSorted() },
  ),
  modelCause("sorted-descending", "sorts the samples downwards. The reference puts the least first.", {
    sort: (samples) => samples.toSorted((a, b) => b - a),
  }),
  modelCause("duplicates-dropped", "drops equal samples, as a set does. The reference ranks them all.", {
    sort: (samples) => [...new Set(samples)].sort((a, b) => a - b),
  }),
  modelCause(
    "mean-n-minus-one",
    "divides the sum by n - 1. The reference divides by n.",
    { mean: (samples) => (mean(samples) * samples.length) / (samples.length - 1) },
    { mean: (samples) => (mean(samples) * samples.length) / Math.max(samples.length - 1, 1) },
  ),
  modelCause(
    "mean-as-integer",
    "keeps the sum or the mean in an integer, as std::accumulate does from a plain 0. The reference uses floats.",
    { mean: (samples) => Math.trunc(mean(samples)) },
    { mean: (samples) => Math.floor(mean(samples)) },
    { mean: (samples) => samples.reduce((sum, x) => Math.trunc(sum + x), 0) / samples.length },
  ),
  modelCause(
    "max-from-zero",
    "starts its search for the maximum from 0, or from the least positive float. The reference takes P100.",
    ...[0, Number.MIN_VALUE, 2 ** -1022].map(
      (start): Variant => ({ max: (samples) => samples.reduce((a, b) => Math.max(a, b), start) }),
    ),
  ),
];
