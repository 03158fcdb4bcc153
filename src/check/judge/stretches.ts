// A recording stores only a few delays of a long run. To cover the rest, it cuts the run into 16 stretches and stores a
// weighted sum of each. The weight depends on the delay's index, so a sum also changes if two delays are swapped.
import { firstDraws } from "../../model/go-random.ts";
import { type LongRun, STRETCH_COUNT } from "../plan/recording.ts";
import { isMarker, isWithin } from "./difference.ts";

/** A range of indices, with `to` excluded. */
type Stretch = readonly [from: number, to: number];

/** The golden ratio less 1. Its multiples, modulo 1, are spread more evenly than those of any other number. */
const GOLDEN = 0.6180339887498949;
/**
 * Some simulators report a dropped message as a sentinel delay, or "marker": an infinity, NaN or a huge number. That
 * would swamp a sum, so these values replace it. They are negative, so no real delay equals them.
 */
const STAND_INS: Record<string, number> = { Infinity: -1000, "-Infinity": -2000, NaN: -3000 };
const FINITE_MARKER_STAND_IN = -4000;
/**
 * The tolerance of a sum, as a multiple of the root sum of squares of its terms' tolerances. The weights have random
 * signs, so rounding errors mostly cancel. By Hoeffding's inequality, they exceed this with a chance below
 * 2·exp(-8² / 2), which is 3e-14.
 */
const DEVIATIONS = 8;

let cachedWeights = new Float64Array(0);

/**
 * Returns at least `length` weights. Weight i has a magnitude from 1 to 2, and is negative if draw i of Go's generator
 * on seed 1 is below a half. Do not change this: the sums in stored recordings depend on it.
 */
function getWeights(length: number): Float64Array {
  if (cachedWeights.length < length) {
    cachedWeights = firstDraws(1, 2 * length).map((draw, i) => (draw < 0.5 ? -1 : 1) * (1 + ((i * GOLDEN) % 1)));
  }
  return cachedWeights;
}

function splitIntoStretches(length: number): Stretch[] {
  const edge = (k: number): number => Math.floor((k * length) / STRETCH_COUNT);
  return Array.from({ length: STRETCH_COUNT }, (_, k) => [edge(k), edge(k + 1)]);
}

function sumOver([from, to]: Stretch, term: (i: number) => number): number {
  let sum = 0;
  for (let i = from; i < to; i++) sum += term(i);
  return sum;
}

function makeWeightedTerm(delays: Float64Array, weights: Float64Array, marker?: number): (i: number) => number {
  return (i) => {
    const delay = delays[i];
    return weights[i] * (isMarker(delay, marker) ? (STAND_INS[delay] ?? FINITE_MARKER_STAND_IN) : delay);
  };
}

export function stretchSums(delays: Float64Array, marker?: number): number[] {
  const term = makeWeightedTerm(delays, getWeights(delays.length), marker);
  return splitIntoStretches(delays.length).map((stretch) => sumOver(stretch, term));
}

/** Whether the terms add up to `sum`, to within `tolerance` and one rounding for each addition. */
function matchesSum(stretch: Stretch, term: (i: number) => number, sum: number, tolerance: number): boolean {
  const allowed = tolerance + (stretch[1] - stretch[0]) * 2 ** -52 * sumOver(stretch, (i) => Math.abs(term(i)));
  return Number.isFinite(allowed) && isWithin(allowed, sumOver(stretch, term), sum);
}

/** Returns the first stretch whose sum is off by more than rounding. `bound` is the tolerance of each delay. */
export function firstWrongStretch(
  { length, sums, sum }: LongRun,
  delays: Float64Array,
  marker: number | undefined,
  bound: (i: number) => number,
): Stretch | undefined {
  const tolerance = (i: number): number => (isMarker(delays[i], marker) ? 0 : bound(i));
  if (!sums) {
    // Schemas 1 and 2 have a single unweighted sum of the finite delays.
    const whole: Stretch = [0, length];
    const term = (i: number): number => (Number.isFinite(delays[i]) ? delays[i] : 0);
    return matchesSum(whole, term, Number(sum), sumOver(whole, tolerance)) ? undefined : whole;
  }
  const weights = getWeights(length);
  const term = makeWeightedTerm(delays, weights, marker);
  return splitIntoStretches(length).find((stretch, k) => {
    const squares = sumOver(stretch, (i) => (weights[i] * tolerance(i)) ** 2);
    return !matchesSum(stretch, term, sums[k], DEVIATIONS * Math.sqrt(squares));
  });
}
