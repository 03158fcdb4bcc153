// Compares two lists of numbers. The book's answers and a recording's go through here, for runs and for statistics.

export interface Difference {
  readonly index: number;
  readonly verdict: "close" | "wrong";
  /** The end of a sentence, as in "5, not 2." */
  readonly words: string;
}

function isSame(a: number, b: number): boolean {
  return a === b || (Number.isNaN(a) && Number.isNaN(b));
}

/** An infinite value has an infinite bound, which must not excuse it. */
export function isWithin(bound: number, got: number, wanted: number): boolean {
  return Number.isFinite(got - wanted) && Math.abs(got - wanted) <= bound;
}

/** The first number that differs by more than rounding, or else the first that differs at all. */
export function firstDifference(
  expected: ArrayLike<number>,
  actual: ArrayLike<number>,
  isRounding: (i: number) => boolean,
): Difference | undefined {
  const words = (i: number): string => `${actual[i]}, not ${expected[i]}`;
  let rounded: Difference | undefined;
  for (let index = 0; index < expected.length; index++) {
    if (isSame(actual[index], expected[index])) continue;
    if (!isRounding(index)) return { index, verdict: "wrong", words: `${words(index)}.` };
    rounded ??= { index, verdict: "close", words: `${words(index)}, by rounding alone.` };
  }
  return rounded;
}
