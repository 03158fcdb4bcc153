// The natural logarithm of a draw, rounded as Go's math.Log rounds it. `Math.log` may differ in the last bit, and from
// one engine to another. The method and its coefficients are those of Sun's fdlibm, which Go follows.

/** ln 2, split as high + low. `high` has few enough bits that `exponent * high` is exact. */
const LN2 = { high: 0.6931471803691238, low: 1.9082149292705877e-10 };
/**
 * The coefficients of R(z) = ln((1 + s) / (1 - s)) / s - 2, where z = s², and s = f / (2 + f) as in `log` below. They
 * are split into odd and even powers of z, each highest first.
 */
const ODD_COEFFICIENTS = [0.14798198605116586, 0.1818357216161805, 0.2857142874366239, 0.6666666666666735];
const EVEN_COEFFICIENTS = [0.15313837699209373, 0.22222198432149784, 0.3999999999940942];

/** Returns ln x. `x` must be in [0, 1). */
export function log(x: number): number {
  if (x === 0) return -Infinity;
  let exponent = 0;
  while (x * 2 ** -exponent < Math.SQRT1_2) exponent--;
  const f = x * 2 ** -exponent - 1;
  const s = f / (2 + f);
  const square = s * s;
  const horner = (terms: number[]): number => terms.reduce((sum, term) => term + square * square * sum);
  const series = square * horner(ODD_COEFFICIENTS) + square * square * horner(EVEN_COEFFICIENTS);
  const halfFSquared = 0.5 * f * f;
  return exponent * LN2.high - (halfFSquared - (s * (halfFSquared + series) + exponent * LN2.low) - f);
}
