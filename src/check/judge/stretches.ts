// A recording keeps only a few delays of a long run. The others are held to a sum for each stretch of the run. Each
// delay has a weight that depends on its place, so that a sum also changes where two delays are swapped.
import { firstDraws } from "../../model/go-random.ts";
import type { LongRun } from "../plan/recording.ts";
import { isWithin } from "./difference.ts";

/** The first place in a stretch, and the one after its last. */
export type Stretch = readonly [from: number, to: number];

const STRETCHES = 16;
/** Multiples of this, modulo 1, stay as far from each other as any can. */
const GOLDEN = 0.6180339887498949;
/**
 * A simulator may give infinity for a message that it drops. In a sum, such a value counts as one that no delay has.
 */
const STAND_INS: Record<string, number> = { Infinity: -1000, "-Infinity": -2000, NaN: -3000 };
/**
 * The signs of the weights are random, so the rounding errors of the delays mostly cancel. By Hoeffding's inequality,
 * their sum passes this many times the root of their squares with a chance below 2·exp(-8² / 2), which is 3e-14.
 */
const DEVIATIONS = 8;

let madeWeights = new Float64Array(0);

/** Weight i has a size from 1 to 2. It is negative where draw i of seed 1 is below a half. Recordings rest on this. */
function weightsUpTo(length: number): Float64Array {
  if (madeWeights.length < length) {
    madeWeights = firstDraws(1, 2 * length).map((draw, i) => (draw < 0.5 ? -1 : 1) * (1 + ((i * GOLDEN) % 1)));
  }
  return madeWeights;
}

function stretchesOf(length: number): Stretch[] {
  const edge = (k: number): number => Math.floor((k * length) / STRETCHES);
  return Array.from({ length: STRETCHES }, (_, k) => [edge(k), edge(k + 1)]);
}

function sumOver([from, to]: Stretch, term: (i: number) => number): number {
  let sum = 0;
  for (let i = from; i < to; i++) sum += term(i);
  return sum;
}

function weighted(delays: Float64Array, weights: Float64Array): (i: number) => number {
  return (i) => weights[i] * (Number.isFinite(delays[i]) ? delays[i] : STAND_INS[delays[i]]);
}

export function stretchSums(delays: Float64Array): number[] {
  const term = weighted(delays, weightsUpTo(delays.length));
  return stretchesOf(delays.length).map((stretch) => sumOver(stretch, term));
}

/** Whether the terms add up to `sum`, where rounding in the delays may move that by `slack`. */
function addsUp(stretch: Stretch, term: (i: number) => number, sum: number, slack: number): boolean {
  // Each addition rounds once more.
  const allowed = slack + (stretch[1] - stretch[0]) * 2 ** -52 * sumOver(stretch, (i) => Math.abs(term(i)));
  return Number.isFinite(allowed) && isWithin(allowed, sumOver(stretch, term), sum);
}

/** The first stretch whose sum is off by more than rounding. `bound` says how far rounding may move each delay. */
export function firstWrongStretch(
  long: LongRun,
  delays: Float64Array,
  bound: (i: number) => number,
): Stretch | undefined {
  const { length, sums, sum } = long;
  const error = (i: number): number => (Number.isFinite(delays[i]) ? bound(i) : 0);
  if (!sums) {
    const whole: Stretch = [0, length];
    const plain = (i: number): number => (Number.isFinite(delays[i]) ? delays[i] : 0);
    return addsUp(whole, plain, Number(sum), sumOver(whole, error)) ? undefined : whole;
  }
  const weights = weightsUpTo(length);
  return stretchesOf(length).find((stretch, k) => {
    const squares = sumOver(stretch, (i) => (weights[i] * error(i)) ** 2);
    return !addsUp(stretch, weighted(delays, weights), sums[k], DEVIATIONS * Math.sqrt(squares));
  });
}
