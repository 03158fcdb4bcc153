/**
 * Returns the largest rounding error of a mean: one rounding for each addition, in any order, and two to spare for the
 * division.
 */
export function meanBound(samples: readonly number[]): number {
  const magnitude = samples.reduce((sum, x) => sum + Math.abs(x) / samples.length, 0);
  return (samples.length + 2) * 2 ** -52 * magnitude + Number.MIN_VALUE;
}
