// Helps to compare further results with the recorded ones. A further result is a field that the user has added to its
// summary, such as `p90`. It may be any JSON value.
import { maxOrZero } from "../../laws/tolerance.ts";
import { mean } from "../../model/statistics.ts";
import { type ByName, findSpelling, formatValue, isObject, type Json, jsonNumber, lookUp } from "../../port/named.ts";
import { excerpt } from "../../port/text.ts";
import { isWithin } from "./difference.ts";

/** The recorded value and the port's value at one path inside a result, such as `buckets[2]`. */
export interface ValuePair {
  readonly path: string;
  readonly expected: Json;
  readonly actual: Json;
}

/**
 * Maps values that mean the same to one form. A boolean becomes 0 or 1. The strings that stand for NaN and infinity in
 * JSON become numbers. An empty list or object becomes null, since Go's nil slice is also an empty one.
 */
function normalize(value: Json): Json {
  if (typeof value === "object") return value && Object.keys(value).length > 0 ? value : null;
  return typeof value === "boolean" || value === jsonNumber(Number(value)) ? Number(value) : value;
}

/** Whether each key of one object matches exactly one key of the other, ignoring case and underscores. */
function hasSameKeys(expected: ByName, actual: ByName): boolean {
  const matched = new Set(Object.keys(expected).map((key) => findSpelling(actual, key)));
  return !matched.has(undefined) && [expected, actual].every((one) => Object.keys(one).length === matched.size);
}

/** Descends into two values for as long as they have the same shape, and returns the pairs at which it stops. */
export function flattenPair({ path, expected, actual }: ValuePair): ValuePair[] {
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length) {
    return expected.flatMap((item, i) => flattenPair({ path: `${path}[${i}]`, expected: item, actual: actual[i] }));
  }
  if (isObject(expected) && isObject(actual) && hasSameKeys(expected, actual)) {
    return Object.entries(expected).flatMap(([key, member]) => {
      const memberPath = `${path}[${excerpt(formatValue(key))}]`;
      return flattenPair({ path: memberPath, expected: member, actual: lookUp(actual, key) as Json });
    });
  }
  return [{ path, expected: normalize(expected), actual: normalize(actual) }];
}

/**
 * Returns a function that gives the rounding tolerance for a statistic of these samples, whose formula is unknown. A
 * value that is the samples' variance or standard deviation gets more than the others.
 */
export function makeStatisticBound(samples: readonly number[]): (value: number) => number {
  const n = samples.length;
  const scale = maxOrZero(samples.map(Math.abs));
  // A variance computed as mean(x²) − mean(x)² may be off by about n·ε·max(x)², however small the variance is.
  const varianceError = (n + 2) * 2 ** -50 * scale ** 2;
  const average = mean(samples);
  const squares = samples.reduce((sum, x) => sum + (x - average) ** 2, 0);
  const isVariance = (value: number): boolean => [n, n - 1].some((by) => isWithin(varianceError, value, squares / by));
  return (value) => {
    // Any statistic may sum or interpolate, so it gets 16 × (n + 2) ulps.
    const sumError = (n + 2) * 2 ** -48 * Math.max(scale, Math.abs(value));
    const isDeviation = value >= 0 && varianceError > 0 && isVariance(value ** 2);
    // A standard deviation may be off by the variance's error divided by the deviation.
    const deviationError = isDeviation ? varianceError / Math.max(value, Math.sqrt(varianceError)) : 0;
    return sumError + Math.max(deviationError, isVariance(value) ? varianceError : 0);
  };
}
