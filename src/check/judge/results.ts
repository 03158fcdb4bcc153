// Compares the further results of a summary with those that a team's own reference gave.
import { maxOrZero } from "../../laws/tolerance.ts";
import { mean } from "../../model/statistics.ts";
import { findSpelling, formatValue, isObject, type Json, jsonNumber, type Named } from "../../port/named.ts";
import { excerpt } from "../../port/text.ts";
import { isWithin } from "./difference.ts";

/** Two values at one place in a result, such as `buckets[2]`: the recording's, and the port's. */
export interface Pair {
  readonly name: string;
  readonly wanted: Json;
  readonly got: Json;
}

/** A boolean is 0 or 1. NaN and infinity are text in a file, and inside a result. */
function normal(value: Json): Json {
  const isNumber = typeof value === "boolean" || (typeof value === "string" && value === jsonNumber(Number(value)));
  return isNumber ? Number(value) : value;
}

/** Takes two values apart for as long as they have the same shape. Keys match in any case, as names do. */
function pairsIn({ name, wanted, got }: Pair): Pair[] {
  if (Array.isArray(wanted) && Array.isArray(got) && wanted.length === got.length) {
    return wanted.flatMap((item, i) => pairsIn({ name: `${name}[${i}]`, wanted: item, got: got[i] }));
  }
  if (isObject(wanted) && isObject(got) && hasSameKeys(wanted, got)) {
    return Object.keys(wanted).flatMap((key) => {
      const place = `${name}[${excerpt(formatValue(key))}]`;
      return pairsIn({ name: place, wanted: wanted[key], got: got[findSpelling(got, key) as string] });
    });
  }
  return [{ name, wanted: normal(wanted), got: normal(got) }];
}

function hasSameKeys(wanted: Named, got: Named): boolean {
  const matched = new Set(Object.keys(wanted).map((key) => findSpelling(got, key)));
  return !matched.has(undefined) && [wanted, got].every((one) => Object.keys(one).length === matched.size);
}

/** `got` has every name of `wanted`, in the same spelling. */
export function pairsOf(wanted: Named, got: Named): Pair[] {
  return Object.keys(wanted).flatMap((name) => pairsIn({ name, wanted: wanted[name], got: got[name] }));
}

/** How far rounding may move a statistic that adds or interpolates: 16 ulps for each sample, and for two more. */
export function sumBound(samples: readonly number[]): (value: number) => number {
  const scale = maxOrZero(samples.map(Math.abs));
  return (value) => (samples.length + 2) * 2 ** -48 * Math.max(scale, Math.abs(value));
}

/**
 * How far rounding may move a further number, which may be any statistic. The hardest to compute are the variance and
 * its root. As a mean of squares less a squared mean, the variance is off by up to n·ε·scale², however small it is.
 * Its root is then off by that over its own value, which is large only near 0.
 */
export function resultBound(samples: readonly number[]): (value: number) => number {
  const n = samples.length;
  const ofSums = sumBound(samples);
  const ofSquares = (n + 2) * 2 ** -50 * maxOrZero(samples.map(Math.abs)) ** 2;
  const middle = mean(samples);
  const squares = samples.reduce((sum, x) => sum + (x - middle) ** 2, 0);
  return (value) => {
    const isVariance = [n, n - 1].some((divisor) => isWithin(ofSquares, value, squares / divisor));
    const ofRoot = ofSquares && ofSquares / Math.max(Math.abs(value), Math.sqrt(ofSquares));
    return ofSums(value) + Math.max(ofRoot, isVariance ? ofSquares : 0);
  };
}
