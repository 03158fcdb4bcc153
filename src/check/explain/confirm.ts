// Shows a failure again on a fresh process, with the earlier requests that it needs.
import { formatRequest, type Request } from "../../port/request.ts";
import { sentBefore } from "../checks/failure-log.ts";
import { deciding, type Failure, unlessTrouble } from "../judge/failure.ts";
import { fewest } from "./history.ts";
import type { Retester } from "./retester.ts";
import { Search } from "./search.ts";
import { isNear, retest, type Witness } from "./witness.ts";

export interface Confirmation {
  readonly witness: Witness;
  /** False where the request alone does not bring the failure about. */
  readonly standsAlone: boolean;
  readonly note?: string;
}

const UNTRIED = "The port could not be started again to confirm this.";
const ONCE = "It did not happen again on a fresh process, even after the same earlier requests.";

/** Whether a fresh process gives the last of these requests the answer that the failure shows. */
async function getsSameAnswer(requests: Request[], { actual = [] }: Failure, retester: Retester): Promise<boolean> {
  const answer = (await unlessTrouble(retester.askAfresh(...requests)))?.at(-1) ?? [];
  return (
    answer.length >= actual.length &&
    Array.from(actual).every((value, i) => Object.is(value, answer[i]) || isNear(value, answer[i]))
  );
}

/** A failure as one of state, where its last request is answered otherwise on a fresh process. */
async function ofState(failure: Failure, retester: Retester): Promise<Failure> {
  const [first] = failure.requests;
  const shown = { ...failure, stage: "state", source: undefined } as const;
  const isOther = !failure.trouble && formatRequest(first) !== formatRequest(deciding(failure));
  // Two answers may agree by chance, so the first request must also be enough to bring that about.
  const isStale =
    isOther &&
    (await getsSameAnswer([first], failure, retester)) &&
    (await getsSameAnswer([first, deciding(failure)], failure, retester));
  if (isStale) {
    const message = "The port gives the last request its answer to the first, and another answer on a fresh process.";
    return { ...shown, message, cause: "stale-answer" };
  }
  return { ...shown, message: `${failure.message} It happens only after the earlier requests.` };
}

/** The failure with the earlier requests that it needs. Nothing where not even all of them bring it about. */
async function withHistory(witness: Witness, retester: Retester, isFewest: boolean): Promise<Failure | undefined> {
  const search = new Search(retester, true, isFewest ? 0 : Infinity);
  const history = sentBefore(witness.origin);
  let shown: Failure | undefined;
  const shows = async (before: readonly Request[]): Promise<boolean> => {
    const again = await retester.afresh(before, () => witness.test(retester.ask, witness.request));
    if (again?.verdict !== witness.failure.verdict) return false;
    // Where it is the number of requests that counts, so does the greeting.
    const greeting = !isFewest && (again.trouble || before.length > 2) ? (retester.session.port.greeting ?? []) : [];
    shown = { ...again, requests: [greeting, before, again.requests].flat() };
    return true;
  };
  if (!(await shows([witness.request]))) await fewest(history, shows, () => search.mayGoOn());
  return shown && ofState(shown, retester);
}

/** A law sends several requests, and its first may have spoilt its last. */
async function unlessOfState(witness: Witness, retester: Retester): Promise<Confirmation> {
  const { failure, isByLaw } = witness;
  const isSuspect = isByLaw && failure.stage !== "state" && failure.requests.length > 1;
  if (!isSuspect || (await getsSameAnswer([deciding(failure)], failure, retester)) || retester.session.stoppedBy) {
    return { witness, standsAlone: true };
  }
  return { witness: { ...witness, part: undefined, failure: await ofState(failure, retester) }, standsAlone: false };
}

/**
 * Tries each witness in turn, and then the last one after its history. That one must be the failed case as it was
 * found. `isFewest` says that its history has been cut down before.
 */
export async function confirm(
  witnesses: readonly Witness[],
  retester: Retester,
  isFewest: boolean,
): Promise<Confirmation> {
  for (const witness of new Set(witnesses)) {
    const again = await retester.afresh([], () => retest(witness, retester.ask, witness.request));
    if (again) return unlessOfState(again, retester);
    if (retester.session.stoppedBy) return { witness, standsAlone: true, note: UNTRIED };
  }
  const found = { ...witnesses[witnesses.length - 1], part: undefined };
  const failure = await withHistory(found, retester, isFewest);
  if (failure) return { witness: { ...found, failure }, standsAlone: false };
  // Only a failure that earlier requests bring about again is put down to state.
  const stage = found.failure.stage === "state" ? "answer" : found.failure.stage;
  const note = retester.session.stoppedBy ? UNTRIED : ONCE;
  return { witness: { ...found, failure: { ...found.failure, stage } }, standsAlone: false, note };
}
