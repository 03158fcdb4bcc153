// Functions that classify and compare failures. None of them sends the port a request.
import { roundingTolerance } from "../../laws/tolerance.ts";
import { type Failure, failingRequest } from "../judge/failure.ts";
import { compareVerdicts } from "../verdict.ts";

/**
 * Whether two numbers agree to about nine digits. The tolerance is loose because a faulty port may round in ways that
 * the checks' exact bounds do not cover.
 */
export function isNear(a: number, b: number): boolean {
  return a === b || Math.abs(a / b - 1) <= 1e-9;
}

/** The first wrong number and the number that was expected. Both are NaN if the failure is of another kind. */
function wrongValueOf(failure: Failure): [actual: number, expected: number] {
  if (failure.kind !== "mismatch") return [NaN, NaN];
  const { actual, expected, index, start = 0 } = failure;
  return [actual[index - start], expected[index - start]];
}

/**
 * Whether a `wrong` value is nearly right, or both it and the expected value overflow. Such an error is kept apart from
 * large ones, because it may be only a side effect: a fault in one part can change how another part rounds.
 */
export function isSlightError(failure: Failure): boolean {
  if (failure.kind !== "mismatch" || failure.verdict !== "wrong") return false;
  const [got, wanted] = wrongValueOf(failure);
  const request = failingRequest(failure);
  // The rounding error of a run's clock: 16 to 32 ulps of its last send time.
  const clockError = request.name === "simulate" ? 2 ** -48 * request.count * request.intervalMs : 0;
  const overflows = (x: number): boolean => !(Math.abs(x) < 1e300);
  return isNear(got, wanted) || Math.abs(got - wanted) <= clockError || (overflows(got) && overflows(wanted));
}

/**
 * Whether the port left a request unanswered. Such a failure is not shrunk or confirmed: it has already happened twice,
 * and each further try would cost a whole timeout.
 */
export function isHang({ errorKind }: Failure): boolean {
  return errorKind === "hang" || errorKind === "skipped";
}

/**
 * Whether two failures are alike enough to come from the same fault. A slight error cannot stand in for a large one.
 */
export function failsAlike(first: Failure, second: Failure): boolean {
  return (
    second.verdict === first.verdict &&
    second.errorKind === first.errorKind &&
    second.cause === first.cause &&
    second.part === first.part &&
    !second.isStateBug === !first.isStateBug &&
    (isSlightError(first) || !isSlightError(second))
  );
}

/**
 * Whether `result`, from a variation of the failing request, is better than the `original` failure. A pass or a milder
 * verdict is better, but `unchecked` is not.
 *
 * Going from a large error to a slight one counts only if the absolute error also shrank over 1,000-fold. "Slight" is
 * relative to the value, so the same error can look slight merely because the delay is longer.
 */
export function isImprovement(result: Failure | undefined, original: Failure): boolean {
  if (!result) return true;
  const [error, oldError] = [result, original].map(wrongValueOf).map(([got, wanted]) => Math.abs(got - wanted));
  if (isSlightError(result) && !isSlightError(original)) return !(oldError <= 1000 * error);
  return result.verdict !== "unchecked" && compareVerdicts(result.verdict, original.verdict) < 0;
}

/**
 * If the wrong message is delivered too late, returns the index of an earlier message that the port delivers at the
 * same time, and that it therefore seems to wait for. Otherwise returns undefined.
 */
export function findBlocker(failure: Failure): number | undefined {
  const run = failingRequest(failure);
  const { index, actual, verdict } = failure;
  if (run.name !== "simulate" || verdict !== "wrong" || !actual || index === undefined) return undefined;
  const mismatch = failure.kind === "mismatch" ? failure : undefined;
  if (actual[index] <= (mismatch?.expected[index] ?? run.rttMs / 2)) return undefined;
  // Use the failure's tolerance if it is wider: it covers the port's known bugs, such as times rounded to whole ticks.
  const slack = Math.max(roundingTolerance().slack(run, actual)(index, 0), mismatch?.bound?.(index) ?? 0);
  for (let earlier = index - 1; earlier >= 0; earlier--) {
    const delayIfTogether = actual[earlier] - (index - earlier) * run.intervalMs;
    if (Math.abs(delayIfTogether - actual[index]) <= slack) return earlier;
  }
  return undefined;
}
