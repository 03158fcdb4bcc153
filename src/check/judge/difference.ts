// Compares two lists of numbers, and tells a rounding error from a wrong value. Runs and statistics both use it.

export interface Difference {
  readonly index: number;
  readonly verdict: "close" | "wrong";
  /** The two values as the end of a sentence, such as "5, not 2." */
  readonly comparison: string;
}

/** Like `===`, except that NaN equals NaN. */
export function isSameNumber(a: number, b: number): boolean {
  return a === b || (Number.isNaN(a) && Number.isNaN(b));
}

/**
 * Whether a delay is a "marker": a sentinel that stands for a dropped message. A modified simulator may use NaN, an
 * infinity, or one huge number such as math.MaxInt32. Pass that number as `finiteMarker`.
 */
export function isMarker(delay: number, finiteMarker?: number): boolean {
  return !Number.isFinite(delay) || delay === finiteMarker;
}

/** Whether two numbers differ by at most `bound`. False if either is infinite, even if the bound is infinite too. */
export function isWithin(bound: number, actual: number, expected: number): boolean {
  return Number.isFinite(actual - expected) && Math.abs(actual - expected) <= bound;
}

/** Returns the first difference that is more than rounding. If there is none, returns the first that is rounding. */
export function firstDifference(
  expected: ArrayLike<number>,
  actual: ArrayLike<number>,
  isRounding: (i: number) => boolean,
): Difference | undefined {
  const comparison = (i: number): string => `${actual[i]}, not ${expected[i]}`;
  let rounded: Difference | undefined;
  for (let index = 0; index < expected.length; index++) {
    if (isSameNumber(actual[index], expected[index])) continue;
    if (!isRounding(index)) return { index, verdict: "wrong", comparison: `${comparison(index)}.` };
    rounded ??= { index, verdict: "close", comparison: `${comparison(index)}, by rounding alone.` };
  }
  return rounded;
}
