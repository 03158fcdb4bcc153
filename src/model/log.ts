// The natural logarithm of a draw, rounded as Go's math.Log rounds it. `Math.log` may differ in the last bit, and from
// one engine to another. The method and its coefficients are those of Sun's fdlibm, which Go follows.

/** ln 2 in two parts. The first is short enough for its multiples to be exact. */
const LN2 = { high: 0.6931471803691238, low: 1.9082149292705877e-10 };
/** The series for ln((1 + s) / (1 - s)) / s - 2, in s². Its odd and even terms are summed apart, the highest first. */
const ODD = [0.14798198605116586, 0.1818357216161805, 0.2857142874366239, 0.6666666666666735];
const EVEN = [0.15313837699209373, 0.22222198432149784, 0.3999999999940942];

/** For x from 0 to below 1. */
export function log(x: number): number {
  if (x === 0) return -Infinity;
  let exponent = 0;
  while (x * 2 ** -exponent < Math.SQRT1_2) exponent--;
  const f = x * 2 ** -exponent - 1;
  const s = f / (2 + f);
  const square = s * s;
  const horner = (terms: number[]): number => terms.reduce((sum, term) => term + square * square * sum);
  const series = square * horner(ODD) + square * square * horner(EVEN);
  const half = 0.5 * f * f;
  return exponent * LN2.high - (half - (s * (half + series) + exponent * LN2.low) - f);
}
