// From failed cases to leads: single requests, each with the place in the port where it goes wrong.
import { alone } from "../../laws/law.ts";
import { largest } from "../../laws/tolerance.ts";
import type { Ask } from "../../port/connection.ts";
import { type Request, type SimulateRequest, sizeOf } from "../../port/request.ts";
import type { GuardCause } from "../causes/cause.ts";
import { GUARDS } from "../causes/guards.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { isSlightError } from "../judge/delays.ts";
import { deciding, type Failure } from "../judge/failure.ts";
import type { Retester } from "./retester.ts";
import {
  compareWith,
  getsAnswer,
  isBeyondRounding,
  likeCase,
  partsOf,
  type Test,
  type Theory,
  unexplained,
  withSuspects,
} from "./theory.ts";

/** A request that fails a test. */
export interface Lead {
  readonly request: Request;
  readonly failure: Failure;
  readonly test: Test;
  /** `fixed` cannot be shrunk, and `law` cannot be judged by a single answer. */
  readonly kind: "answer" | "law" | "fixed";
  /** Set where the request passes once this guard is applied for the port. */
  readonly guard?: GuardCause;
}

/** A run is cut at its first bad message where that saves this many. */
const WORTH_CUTTING = 500;

/**
 * The one rule for "the same bug": two failures are one bug if they have the same place. That is their verdict, and the
 * cause where a guard or the answer itself gives one, or else the stage. Draws count as a part of arrival, and
 * rounding has one place for runs and one for samples.
 */
export function placeOf({ failure, guard }: Pick<Lead, "failure" | "guard">): string {
  const { verdict, stage, cause, trouble } = failure;
  const side = "samples" in deciding(failure) ? "samples" : "runs";
  if (verdict === "close") return `close ${cause ?? side}`;
  const where = trouble || stage === "state" ? `${trouble ?? stage} of ${side}` : stage === "draws" ? "arrival" : stage;
  return `${verdict} ${guard?.id ?? cause ?? where}`;
}

/** Whether a second failure is of the same kind as a first. */
export function failsAlike(first: Failure, second: Failure | undefined): second is Failure {
  return second?.verdict === first.verdict && second.trouble === first.trouble && second.cause === first.cause;
}

/** Whether a result is better than a failure. A request that could not be sent is neither better nor the same. */
export function passes(result: Failure | undefined): boolean {
  return result?.verdict !== "wrong" && result?.verdict !== "unchecked";
}

/** An old answer says nothing of a fault of state. */
export function askerFor({ failure }: Pick<Lead, "failure">, retester: Retester): Ask {
  return failure.stage === "state" ? retester.ask : retester.recall;
}

/** The same run with its messages too far apart to block, given its delays. */
export function spaced(run: SimulateRequest, delays: ArrayLike<number>): SimulateRequest {
  return { ...run, intervalMs: Math.min(Math.max(2 * largest(delays), run.intervalMs), 1e290) };
}

async function leadOn(request: Request, like: Failure, test: Test, ask: Ask): Promise<Lead[]> {
  const failure = await test(ask, request);
  const isAlike = failure?.verdict === like.verdict && failure.trouble === like.trouble;
  return isAlike ? [{ request, failure, test, kind: "answer" }] : [];
}

/** The start of a run. A statistic needs a long run to show a fault, but a cause can be told from this much. */
export function opening(request: Request): Request {
  if (request.name !== "simulate") return request;
  return { ...request, count: Math.min(request.count, 24, Math.ceil(12_000 * (1 - request.lossRate))) };
}

/**
 * Short relatives of a request, on which a known cause may show. At a loss of 0.9 a cause in the timeouts shows within
 * a few messages. 0.999 is the highest loss for which `random` can still give all the draws.
 */
function openingsOf(request: Request): Request[] {
  if (request.name !== "simulate") return [request];
  const lossRates = new Set([request.lossRate, Math.min(request.lossRate, 0.999), 0.9]);
  return [...lossRates].map((lossRate) => opening({ ...request, lossRate }));
}

/** Whether the suspects predict an answer that the reference does not. */
async function isExplained(request: Request, theory: Theory, ask: Ask): Promise<boolean> {
  const isSo = async (noDepartures: boolean | undefined): Promise<boolean> => {
    const standards = [theory.standard, withSuspects(theory)].map((standard) => ({ ...standard, noDepartures }));
    const [plain, rest] = await Promise.all(standards.map((standard) => compareWith(standard, ask, request)));
    return plain?.verdict === "wrong" && !isBeyondRounding(rest);
  };
  // A cause may itself look like a departure from the port's draws, or may show on a run that really departs.
  return (
    theory.suspects.length > 0 && (await Promise.all([true, theory.standard.noDepartures].map(isSo))).includes(true)
  );
}

/** What the suspects leave of a failed case, as single requests wherever those show it. */
export async function leadsIn(
  { testCase, failure }: FailedCase,
  theory: Theory,
  { recall }: Retester,
): Promise<Lead[]> {
  const last = deciding(failure);
  const kind =
    testCase.kind === "law" || testCase.kind === "draws" ? "law" : testCase.kind === "compare" ? "answer" : "fixed";
  // A comparison of draws may have found its failure in a run.
  const request = kind === "answer" && testCase.request.name !== last.name ? last : testCase.request;
  const asFound: Lead = failure.trouble
    ? { request: last, failure, test: getsAnswer, kind: "answer" }
    : { request, failure, test: likeCase(testCase, theory.standard), kind };
  const isFinal = failure.trouble ? last.name !== "summarize" || failure.trouble === "hang" : failure.stage === "state";
  if (isFinal) return [asFound];

  const test = failure.trouble
    ? getsAnswer
    : failure.verdict === "wrong"
      ? unexplained(theory)
      : likeCase({ kind: "compare", request: last }, theory.standard);
  const asked = kind === "answer" || failure.trouble ? [asFound.request] : failure.requests.slice(-8);
  // A summary that is wrong because one of its parts is should be reported as that part.
  const requests = asked.flatMap((request) =>
    request.name === "summarize" ? [...partsOf(request), request] : [request],
  );
  const leads = (await Promise.all(requests.map((request) => leadOn(request, failure, test, recall)))).flat();
  if (leads.length > 0) return failure.verdict === "wrong" && !failure.trouble ? leads : leads.slice(0, 1);
  const openings = kind === "answer" ? [] : requests.flatMap(openingsOf);
  const explained = await Promise.all(
    [...requests, ...openings].map((request) => isExplained(request, theory, recall)),
  );
  return explained.includes(true) ? [] : [asFound];
}

async function cutShort(lead: Lead, ask: Ask): Promise<Lead> {
  const { request, failure, test } = lead;
  const count = (failure.index ?? Infinity) + 1;
  if (request.name !== "simulate" || lead.kind !== "answer" || sizeOf(request) < count + WORTH_CUTTING) return lead;
  const [cut] = await leadOn({ ...request, count }, failure, test, ask);
  return cut ?? lead;
}

/** Finds the guard whose lack explains a lead. Where none does, gives the lead with its guarded values replaced. */
async function locateGuard(lead: Lead, ask: Ask): Promise<Lead> {
  const { request, failure, test } = lead;
  const guards = GUARDS.filter(({ covers, needsRefusal }) => covers(request) && (!needsRefusal || isRefusal(failure)));
  if (guards.length === 0 || failure.cause) return lead;
  const applied = (...some: GuardCause[]): Request =>
    Object.assign({ ...request }, ...some.map(({ change }) => change(request)));
  const requests = [...guards.map((guard) => applied(guard)), applied(...guards)];
  const results = await Promise.all(requests.map((one) => test(ask, one)));
  const cured = results.findIndex(passes);
  if (cured >= 0) return { ...lead, guard: guards[cured] ?? guards[0] };
  const rest = results.at(-1);
  return failsAlike(failure, rest) ? { ...lead, request: applied(...guards), failure: rest } : lead;
}

function isRefusal({ trouble }: Failure): boolean {
  return trouble === "error" || trouble === "crash";
}

/**
 * A wrong delay that comes right once nothing can block, for want of a shared stream or of time, is one of delivery.
 */
async function locateStage(lead: Lead, ask: Ask): Promise<Lead> {
  const { request, failure, test } = lead;
  const { stage, expected, actual, index = 0 } = failure;
  if (request.name !== "simulate" || lead.kind !== "answer" || stage !== "arrival" || !expected || !actual) return lead;
  // Spacing the messages makes the clock larger, and its rounding would then hide a slight error. So would round times.
  const isSlight = isSlightError(actual[index], expected[index]);
  const unround = { ...request, rttMs: (request.rttMs * Math.PI) / 3 };
  const second = isSlight ? alone(unround) : spaced(request, expected);
  const results = await Promise.all([alone(request), second].map((run) => test(ask, run)));
  if (!(isSlight ? results.every(passes) : results.some(passes))) return lead;
  return { ...lead, failure: { ...failure, stage: "delivery", message: failure.ifDelivery ?? failure.message } };
}

/** Gives a lead its place. */
export async function locate(lead: Lead, { recall }: Retester): Promise<Lead> {
  const { verdict, stage, trouble } = lead.failure;
  if (verdict !== "wrong" || stage === "state" || lead.kind === "fixed" || trouble === "skipped") return lead;
  const guarded = await locateGuard(await cutShort({ ...lead, guard: undefined }, recall), recall);
  return locateStage(guarded, recall);
}
