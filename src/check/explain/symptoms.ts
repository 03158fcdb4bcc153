// What can be read off a single failure.
import { roundingTolerance } from "../../laws/tolerance.ts";
import { type Failure, failingRequest } from "../judge/failure.ts";
import { compareVerdicts } from "../verdict.ts";

/** Whether two numbers are equal to nine digits. A port with a fault may round in ways that no bound here foresees. */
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
 * Whether a wrong value is nearly right, or both it and the right one overflow. Such an error is not taken for the same
 * fault as a large one, since a fault in one part can change how another part rounds.
 */
export function isSlightError(failure: Failure): boolean {
  if (failure.kind !== "mismatch" || failure.verdict !== "wrong") return false;
  const [got, wanted] = wrongValueOf(failure);
  const request = failingRequest(failure);
  // A few units in the last place of the run's last send time.
  const clockError = request.name === "simulate" ? 2 ** -48 * request.count * request.intervalMs : 0;
  const overflows = (x: number): boolean => !(Math.abs(x) < 1e300);
  return isNear(got, wanted) || Math.abs(got - wanted) <= clockError || (overflows(got) && overflows(wanted));
}

/**
 * A hang is not shrunk or confirmed. It has been seen twice already, and each further try would cost the whole timeout.
 */
export function isHang({ errorKind }: Failure): boolean {
  return errorKind === "hang" || errorKind === "skipped";
}

/** Whether a second failure may be of the same fault as a first. */
export function failsAlike(first: Failure, second: Failure): boolean {
  return (
    second.verdict === first.verdict &&
    second.errorKind === first.errorKind &&
    second.cause === first.cause &&
    second.part === first.part &&
    !second.isOfState === !first.isOfState &&
    (isSlightError(first) || !isSlightError(second))
  );
}

/**
 * Whether the result of a test is better than a failure. A request that could not be sent is not. A value that is still
 * slightly wrong is, but only if its error is far smaller: one tick of a port's clock is slight in a long delay, and
 * not in a short one, and is the same fault in both.
 */
export function isImprovement(result: Failure | undefined, original: Failure): boolean {
  if (!result) return true;
  const [error, oldError] = [result, original].map(wrongValueOf).map(([got, wanted]) => Math.abs(got - wanted));
  if (isSlightError(result) && !isSlightError(original)) return !(oldError <= 1000 * error);
  return result.verdict !== "unchecked" && compareVerdicts(result.verdict, original.verdict) < 0;
}

/** Where the wrong message is later than it should be: the earlier one that it is delivered together with. */
export function findBlocker(failure: Failure): number | undefined {
  const run = failingRequest(failure);
  const { index, actual, verdict } = failure;
  if (run.name !== "simulate" || verdict !== "wrong" || !actual || index === undefined) return undefined;
  const mismatch = failure.kind === "mismatch" ? failure : undefined;
  if (actual[index] <= (mismatch?.expected[index] ?? run.rttMs / 2)) return undefined;
  // The failure's own bound allows for the causes named so far, such as a clock that counts in ticks.
  const slack = Math.max(roundingTolerance().slack(run, actual)(index, 0), mismatch?.bound?.(index) ?? 0);
  for (let earlier = index - 1; earlier >= 0; earlier--) {
    const delayIfTogether = actual[earlier] - (index - earlier) * run.intervalMs;
    if (Math.abs(delayIfTogether - actual[index]) <= slack) return earlier;
  }
  return undefined;
}
