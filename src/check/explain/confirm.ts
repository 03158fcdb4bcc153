// Reproduces a failure on a fresh process of the port, so that the user can reproduce it too. If the failing request
// passes there by itself, this searches for the earlier requests that trigger the failure. A `Witness` (witness.ts) is
// a failing request with what is known about it.
import type { Request } from "../../port/request.ts";
import { STALE_ANSWER } from "../causes/experiments.ts";
import { requestsBefore } from "../checks/failure-log.ts";
import { type Failure, failingRequest, ignorePortError, type Judgement } from "../judge/failure.ts";
import { type Replay, shrinkHistory } from "./history.ts";
import { type Prober, requestKey } from "./prober.ts";
import { isHang, isNear } from "./symptoms.ts";
import { retest, toWitness, type Witness, withNote } from "./witness.ts";

const NO_RESTART_NOTE = "The port could not be started again to confirm this.";
const NOT_REPRODUCED_NOTE = "It did not happen again on a fresh process, even after the same earlier requests.";
const NEEDS_HISTORY_NOTE = "It happens only after the earlier requests.";

const PLAIN_RUN = { lossRate: 0, rttMs: 2, jitterMs: 1, rtoFactor: 2, count: 2, intervalMs: 1, streams: 1 };

/**
 * Returns the requests to try on a fresh process. Usually that is just the witness's request.
 *
 * If a law failed because the port keeps state, fixed minimal requests come first (for a run: on seed 1, then on the
 * failing seed). They stand in for shrinking, which cannot work here since each try changes the state.
 */
function requestsToTry({ origin, request, failure }: Witness): Request[] {
  if (!failure.isStateBug || origin.testCase.kind !== "law") return [request];
  const changes = "samples" in request ? [{ samples: [1, 2], p: 50 }] : [{ ...PLAIN_RUN, seed: 1 }, PLAIN_RUN];
  return [...changes.map((change) => ({ ...request, ...change }) as Request), request];
}

/** Restarts the port, sends `before`, and tests the witness's request. Returns the failure if it is `wrong`. */
async function failAfterHistory(prober: Prober, before: Request[], { test, request }: Witness): Judgement {
  const failure = await prober.runAfresh(before, (ask) => test(ask, request));
  if (failure?.verdict !== "wrong") return undefined;
  // If the bug may depend on how many requests came before, also report the greeting (the request sent at startup),
  // which counts as one. Assume so if the bug needs three or more earlier requests, or needs any and ends in an error.
  const mayCountRequests = before.length > 2 || (before.length > 0 && failure.kind === "error");
  const { greeting } = prober.session.port;
  const earlier = mayCountRequests && greeting ? [greeting, ...before] : before;
  return { ...failure, requests: [...earlier, ...failure.requests] };
}

/**
 * Tests for a faulty cache. Sends a fresh process only the first and the last request of the failure. Returns true if
 * both get the wrong answer that the failure showed.
 */
async function repeatsEarlierAnswer(prober: Prober, failure: Failure): Promise<boolean> {
  const [first, last] = [failure.requests[0], failingRequest(failure)];
  const actual = Array.from(failure.actual ?? []);
  if (actual.length === 0 || requestKey(first) === requestKey(last)) return false;
  const answers = await ignorePortError(prober.askAfresh(first, last));
  return answers?.every((answer) => actual.every((value, i) => isNear(value, answer[i]))) ?? false;
}

/**
 * Handles a witness that passes on a fresh process. Tries sending its request twice, and then sending the requests that
 * preceded it in the check. The failure is marked `isStateBug` only if one of those reproduces it.
 */
async function confirmWithHistory(prober: Prober, witness: Witness): Promise<Witness> {
  const { origin, request, failure } = witness;
  const replay: Replay = (before) => failAfterHistory(prober, before, witness);
  const reproduced =
    (await replay([request])) ?? (await shrinkHistory(requestsBefore(origin), prober.startBudget(failure), replay));
  const note = prober.session.stoppedBy ? NO_RESTART_NOTE : NOT_REPRODUCED_NOTE;
  if (!reproduced) return withNote({ ...witness, failure: { ...failure, isStateBug: false } }, note);
  const stateful: Witness = { ...witness, failure: { ...reproduced, isStateBug: true } };
  const isStale = await repeatsEarlierAnswer(prober, reproduced);
  return isStale ? { ...stateful, cause: STALE_ANSWER } : withNote(stateful, NEEDS_HISTORY_NOTE);
}

/** Returns the witness as it fails on a fresh process, or with a note that it could not be reproduced. */
export async function confirmWitness(prober: Prober, witness: Witness): Promise<Witness> {
  // Only `wrong` failures are confirmed. `equivalent` and `close` are not bugs, and rounding may vary between runs.
  if (witness.failure.verdict !== "wrong" || isHang(witness.failure)) return witness;
  for (const request of requestsToTry(witness)) {
    const reproduced = await prober.runAfresh([], (ask) => retest(witness, ask, request));
    if (reproduced) return reproduced;
  }
  // The shrunk request may have failed only because of the requests that shrinking sent before it. So go back to the
  // case that failed in the check.
  const original = { ...toWitness(witness.origin, witness.model), isUnconfirmed: true };
  const failure = await failAfterHistory(prober, [], original);
  return failure ? { ...original, failure } : confirmWithHistory(prober, original);
}
