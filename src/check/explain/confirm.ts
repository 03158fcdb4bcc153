// Shows a failure again on a fresh process, so that a reader can repeat it. If it does not come again by itself, this
// looks for the earlier requests that bring it about.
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
 * The requests to try on a fresh process. A fault of state cannot be shrunk step by step, since each try changes the
 * state. So a very plain request is tried first: for a run, on seed 1 and then on the seed that failed. The request
 * that failed comes last.
 */
function requestsToTry({ origin, request, failure }: Witness): Request[] {
  if (!failure.isOfState || origin.testCase.kind !== "law") return [request];
  const changes = "samples" in request ? [{ samples: [1, 2], p: 50 }] : [{ ...PLAIN_RUN, seed: 1 }, PLAIN_RUN];
  return [...changes.map((change) => ({ ...request, ...change }) as Request), request];
}

/** Restarts the port, sends the requests in `before`, and gives how the witness's request then fails. */
async function failAfterHistory(prober: Prober, before: Request[], { test, request }: Witness): Judgement {
  const failure = await prober.runAfresh(before, (ask) => test(ask, request));
  if (failure?.verdict !== "wrong") return undefined;
  // If the fault comes after a certain number of requests, the greeting is one of them. Include it, or the replay is
  // one short. That is likely where the fault needs many earlier requests, or is a crash.
  const mayCountRequests = before.length > 2 || (before.length > 0 && failure.kind === "error");
  const { greeting } = prober.session.port;
  const earlier = mayCountRequests && greeting ? [greeting, ...before] : before;
  return { ...failure, requests: [...earlier, ...failure.requests] };
}

/**
 * Whether a fresh process, sent only the first request and the last, gives both the same wrong answer, as a cache may.
 */
async function repeatsEarlierAnswer(prober: Prober, failure: Failure): Promise<boolean> {
  const [first, last] = [failure.requests[0], failingRequest(failure)];
  const actual = Array.from(failure.actual ?? []);
  if (actual.length === 0 || requestKey(first) === requestKey(last)) return false;
  const answers = await ignorePortError(prober.askAfresh(first, last));
  return answers?.every((answer) => actual.every((value, i) => isNear(value, answer[i]))) ?? false;
}

/**
 * For a case that passes on a fresh process. It is put down to state only if some earlier requests make it fail again.
 */
async function confirmWithHistory(prober: Prober, witness: Witness): Promise<Witness> {
  const { origin, request, failure } = witness;
  const replay: Replay = (before) => failAfterHistory(prober, before, witness);
  const reproduced =
    (await replay([request])) ?? (await shrinkHistory(requestsBefore(origin), prober.startBudget(failure), replay));
  const note = prober.session.stoppedBy ? NO_RESTART_NOTE : NOT_REPRODUCED_NOTE;
  if (!reproduced) return withNote({ ...witness, failure: { ...failure, isOfState: false } }, note);
  const stateful: Witness = { ...witness, failure: { ...reproduced, isOfState: true } };
  const isStale = await repeatsEarlierAnswer(prober, reproduced);
  return isStale ? { ...stateful, cause: STALE_ANSWER } : withNote(stateful, NEEDS_HISTORY_NOTE);
}

export async function confirmWitness(prober: Prober, witness: Witness): Promise<Witness> {
  // Other draws and rounding are no bugs to confirm, and rounding may well differ from one time to the next.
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
