// Shows a failure again on a fresh process, with the earlier requests that it needs.
import { isDeepStrictEqual } from "node:util";
import { formatRequest, type Request } from "../../port/request.ts";
import { deciding, type Failure, unlessTrouble } from "../judge/failure.ts";
import { fewest } from "./history.ts";
import { failsAlike, type Lead } from "./lead.ts";
import type { Retester } from "./retester.ts";
import { Search } from "./search.ts";

export type Confirmation =
  | { readonly status: "confirmed" | "untried"; readonly lead: Lead }
  /** It is not the request that brings it about, so nothing that was learnt by shrinking holds. */
  | { readonly status: "needs history" | "once"; readonly lead: Lead };

function retest(
  { request, test }: Lead,
  retester: Retester,
  history: readonly Request[] = [],
): Promise<Failure | undefined> {
  return retester.afresh(history, () => test(retester.ask, request));
}

async function testForStaleness(failure: Failure, retester: Retester): Promise<boolean> {
  const [first] = failure.requests;
  if (formatRequest(first) === formatRequest(deciding(failure))) return false;
  const answers = await unlessTrouble(retester.askAfresh(first));
  return isDeepStrictEqual(answers?.[0].subarray(0, failure.actual?.length), failure.actual);
}

/** The failure with the earlier requests that it needs. Nothing where not even all of them bring it about. */
async function withHistory(lead: Lead, history: readonly Request[], retester: Retester): Promise<Failure | undefined> {
  const search = new Search(retester, true, Infinity);
  let shown: Failure | undefined;
  let earlier = 0;
  const shows = async (before: readonly Request[]): Promise<boolean> => {
    const again = await retest(lead, retester, before);
    if (again?.verdict !== lead.failure.verdict) return false;
    // Where it is the number of requests that counts, so does the greeting.
    const greeting = again.trouble || before.length > 2 ? (retester.session.port.greeting ?? []) : [];
    shown = { ...again, stage: "state", requests: [greeting, before, again.requests].flat() };
    earlier = shown.requests.length - again.requests.length;
    return true;
  };
  if (!(await shows([lead.request]))) await fewest(history, shows, () => search.mayGoOn());
  if (!shown) return undefined;
  const needs = `It happens only after ${earlier === 1 ? "an earlier request" : `${earlier} earlier requests`}.`;
  if (shown.trouble) return { ...shown, message: `${shown.message} ${needs}` };
  if (await testForStaleness(shown, retester)) {
    const message =
      "The port answers the last request with its answer to an earlier one. A cache must be keyed on every field.";
    return { ...shown, message, cause: "stale-answer" };
  }
  return {
    ...shown,
    message: `The port answers the last request wrongly. ${needs} The reference keeps nothing between calls.`,
  };
}

/** Tries the shrunk lead, then the lead as it was found, then that after its history. */
export async function confirm(
  small: Lead,
  found: Lead,
  history: () => Request[],
  retester: Retester,
): Promise<Confirmation> {
  // A hang has been seen twice already. Other draws and rounding are no bugs to confirm, and rounding may well differ
  // from one time to the next.
  const { verdict, trouble } = small.failure;
  const isSettled = verdict !== "wrong" || trouble === "hang" || trouble === "skipped";
  if (isSettled) return { status: "confirmed", lead: small };
  for (const lead of new Set([small, found])) {
    const again = await retest(lead, retester);
    if (again?.trouble === "not-sent") return { status: "untried", lead };
    if (!failsAlike(lead.failure, again)) continue;
    // A fault of state gives other numbers on a fresh process, and those are the ones to show.
    const isSame = isDeepStrictEqual(again.actual, lead.failure.actual) && !again.trouble;
    return { status: "confirmed", lead: isSame ? lead : { ...lead, failure: again } };
  }
  const failure = await withHistory(found, history(), retester);
  if (failure) return { status: "needs history", lead: { ...found, failure, guard: undefined } };
  return { status: retester.session.stoppedBy ? "untried" : "once", lead: { ...found, guard: undefined } };
}
