// Compares a run's delays with the recorded ones. The recording stores every delay of a short run. Of a long run it
// stores a few delays, a hash of all of them, and 16 weighted sums (see stretches.ts).
import { maxOrZero } from "../../laws/tolerance.ts";
import type { SimulateRequest } from "../../port/request.ts";
import type { Recorded } from "../plan/recording.ts";
import { compareDelays } from "./delays.ts";
import { isMarker } from "./difference.ts";
import { digest } from "./digest.ts";
import type { Failure, Mismatch } from "./failure.ts";
import { type DelayBound, type DelaySlack, makeDelayBound } from "./recorded-bound.ts";
import { firstWrongStretch } from "./stretches.ts";

/** A delay that is not stored is assumed to have at most this many times the largest error among the stored ones. */
const UNSTORED_ERROR_FACTOR = 4;
/**
 * The finding suggests --tolerance if every failing run would pass with a tolerance of this many milliseconds, or of
 * this many times the one that was given.
 */
const NEAR_MISS = { ms: 0.01, timesGiven: 10 };

/** Returns the index in the run of each delay in `answer`. */
function storedIndices({ answer, long }: Recorded): readonly number[] {
  return long?.indices ?? [...answer.keys()];
}

function largestStoredError(recorded: Recorded, actual: Float64Array): number {
  return maxOrZero(storedIndices(recorded).map((at, i) => Math.abs(actual[at] - recorded.answer[i])));
}

/** Compares the stored delays only. */
function compareStored(
  run: SimulateRequest,
  recorded: Recorded,
  actual: Float64Array,
  bound: DelayBound,
): Mismatch | undefined {
  const { answer, long, marker } = recorded;
  const indices = storedIndices(recorded);
  // Start from the port's own delays, so that those which are not stored compare as equal.
  const delays = actual.slice(0, long?.length ?? answer.length);
  for (const [i, at] of indices.entries()) delays[at] = answer[i];
  const failure = compareDelays(run, { delays, bound: (i) => (delays[i] === marker ? 0 : bound(i)) }, actual);
  if (failure?.kind !== "mismatch") return undefined;

  // Only stored delays can be shown as expected: the consecutive ones from index 0, or else just the wrong one.
  const { index } = failure;
  const leading = answer.filter((_, i) => indices[i] === i);
  if (index < leading.length) return { ...failure, expected: leading };
  return { ...failure, start: index, expected: [delays[index]], actual: [actual[index]] };
}

/** For a long run, call this only once its hash is known to differ. It is then `close` at best. */
function compareRun(
  run: SimulateRequest,
  recorded: Recorded,
  actual: Float64Array,
  slack: DelaySlack,
): Failure | undefined {
  const { answer, long, marker } = recorded;
  const unmarked = actual.map((delay) => (isMarker(delay, marker) ? 0 : delay));
  // The worst case: each message collects the rounding errors of all earlier messages.
  const worstCaseBound = makeDelayBound(run, unmarked, slack, "send window");
  const storedFailure = compareStored(run, recorded, actual, worstCaseBound);
  const wrongStored = storedFailure?.verdict === "wrong" ? storedFailure : undefined;

  const sentences: string[] = [];
  const length = long?.length ?? answer.length;
  if (actual.length !== length) sentences.push(`The number of delays is ${actual.length}, not ${length}.`);
  if (wrongStored) sentences.push(wrongStored.message);
  // The sums add nothing if one of the leading delays is wrong, since that is the first difference.
  const isLeadingDelayWrong = wrongStored && wrongStored.start === undefined;
  if (long && !isLeadingDelayWrong) {
    // Summed over thousands of delays, worstCaseBound is loose enough to hide a real bug. So cap it at bookBound plus a
    // multiple of the largest error in the stored delays. Old recordings (schemas 1 and 2) have no `sums`, and no cap.
    const bookBound = makeDelayBound(run, unmarked, slack, "book");
    const unstoredAllowance = long.sums ? UNSTORED_ERROR_FACTOR * largestStoredError(recorded, actual) : Infinity;
    const stretch = firstWrongStretch(long, actual, marker, (i) =>
      Math.min(worstCaseBound(i), bookBound(i) + unstoredAllowance),
    );
    if (stretch) {
      sentences.push(`The recording's sums put the first difference among delays ${stretch[0]} to ${stretch[1] - 1}.`);
    }
  }
  if (sentences.length > 0) {
    const wrong = { verdict: "wrong" as const, message: sentences.join(" "), requests: [run] };
    if (wrongStored) return { ...wrongStored, ...wrong };
    return long ? { ...wrong, kind: "violation" } : { ...wrong, kind: "mismatch", index: 0, expected: answer, actual };
  }
  if (storedFailure || !long) return storedFailure;
  const message =
    "A delay that the recording does not keep differs. The sums of the delays are right to within rounding.";
  return { kind: "violation", verdict: "close", message, requests: [run] };
}

/** Returns undefined if every delay has the recorded bits. */
export function judgeRun(
  run: SimulateRequest,
  recorded: Recorded,
  actual: Float64Array,
  slack: DelaySlack,
): Failure | undefined {
  if (recorded.long && digest(actual) === recorded.long.sha256) return undefined;
  const failure = compareRun(run, recorded, actual, slack);
  if (failure?.verdict !== "wrong") return failure;
  const tolerance = Math.max(NEAR_MISS.ms, NEAR_MISS.timesGiven * (slack.tolerance ?? 0));
  const withTolerance = compareRun(run, recorded, actual, { ...slack, tolerance });
  if (withTolerance?.verdict === "wrong") return failure;
  // Setting this marks the failure as a near miss, from which the finding's hint is made.
  return { ...failure, largestDifference: largestStoredError(recorded, actual) };
}
