// Compares a run's delays with those that a team's own reference gave. Nothing is known here of that program's
// arithmetic, so the bound on rounding is wider than the book's. It is an allowance, and not a proof.
import { maxOrZero, maxRetries, roundingBound } from "../../laws/tolerance.ts";
import type { SimulateRequest } from "../../port/request.ts";
import type { Recorded } from "../plan/recording.ts";
import { compareDelays } from "./delays.ts";
import { digest } from "./digest.ts";
import type { Failure } from "./failure.ts";
import { firstWrongStretch } from "./stretches.ts";

/** Roundings that a team's own logic may add to each delay, beside those of the retransmissions. */
const FURTHER_ROUNDINGS = 1024;
/** The delays that a recording lacks are taken to round up to this many times as much as any that it keeps. */
const BEYOND_THE_KEPT = 4;

type Bound = (i: number) => number;

/**
 * How far rounding may move each delay. `most` allows for a send window, behind which a message waits for every earlier
 * one, whatever the interval, and may collect a rounding for each of their attempts. `usual` does not. Where messages
 * are dropped, a delay may belong to a later message than its place says.
 */
function boundsFor(run: SimulateRequest, delays: Float64Array, clockOrigin: number): { most: Bound; usual: Bound } {
  const dropped = Math.max(run.count - delays.length, 0);
  const skipped = dropped * run.intervalMs;
  const behind = (earlierRoundings?: Bound): Bound => {
    const ofBook = roundingBound(run, delays, maxRetries(run.lossRate), clockOrigin + skipped, earlierRoundings);
    // These do not count the clock's start. A thousand roundings of an epoch time would hide half a millisecond.
    return (i) => ofBook(i) + FURTHER_ROUNDINGS * 2 ** -52 * (skipped + (i + 1) * run.intervalMs + Math.abs(delays[i]));
  };
  return { most: behind((i) => (i + dropped) / (1 - run.lossRate)), usual: behind() };
}

/**
 * The failure with the values that can be shown. Of a long run, those are the first few, or else the wrong one alone.
 */
function showing(failure: Failure, indices: readonly number[], answer: readonly number[]): Failure {
  if (failure.kind !== "mismatch") return failure;
  const { index, actual } = failure;
  const firstFew = answer.filter((_, i) => indices[i] === i);
  if (index < firstFew.length) return { ...failure, expected: firstFew };
  return { ...failure, start: index, expected: [answer[indices.indexOf(index)]], actual: [actual[index]] };
}

export function judgeRun(
  run: SimulateRequest,
  { answer, long }: Recorded,
  actual: Float64Array,
  clockOrigin: number,
): Failure | undefined {
  if (long && digest(actual) === long.sha256) return undefined;
  const { length, indices } = long ?? { length: answer.length, indices: [...answer.keys()] };
  // A delay that the recording does not keep is taken to be right here. The sums test those.
  const delays = actual.slice(0, length);
  for (const [i, at] of indices.entries()) delays[at] = answer[i];
  const { most, usual } = boundsFor(run, actual, clockOrigin);
  const ofKept = compareDelays(run, { delays, bound: most }, actual);
  // Over thousands of delays, `most` would hide a real bug. Rounding that does pile up shows in the kept delays too.
  const seen = BEYOND_THE_KEPT * maxOrZero(indices.map((at, i) => Math.abs(actual[at] - answer[i])));
  const stretch = long && firstWrongStretch(long, actual, long.sums ? (i) => Math.min(most(i), usual(i) + seen) : most);
  const isKeptWrong = ofKept?.verdict === "wrong";

  const sentences: string[] = [];
  if (actual.length !== length) sentences.push(`The number of delays is ${actual.length}, not ${length}.`);
  if (isKeptWrong) sentences.push(ofKept.message);
  // The first few delays are all kept, so a wrong one among them is the first difference.
  const isFirst = isKeptWrong && indices[ofKept.index ?? 0] === ofKept.index;
  if (stretch && !isFirst) {
    sentences.push(`The recording's sums put the first difference among delays ${stretch[0]} to ${stretch[1] - 1}.`);
  }
  if (sentences.length > 0) {
    const whole = long
      ? { kind: "violation" as const }
      : { kind: "mismatch" as const, index: 0, expected: answer, actual };
    const values = isKeptWrong ? showing(ofKept, indices, answer) : whole;
    return { ...values, verdict: "wrong", message: sentences.join(" "), requests: [run] };
  }
  if (ofKept || !long) return ofKept && showing(ofKept, indices, answer);
  const message =
    "A delay that the recording does not keep differs. The sums of the delays are right to within rounding.";
  return { kind: "violation", verdict: "close", message, requests: [run] };
}
