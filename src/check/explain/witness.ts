// A `Witness` is a request that shows one fault of the port, together with all that is known about that fault. Each
// step of the explanation takes a witness and returns a more informative one.
import type { FunctionName } from "../../model/functions.ts";
import { type Ask, CHANGES_INPUT } from "../../port/connection.ts";
import { functionOf, type Request } from "../../port/request.ts";
import type { Cause, GuardCause } from "../causes/cause.ts";
import { GUARD_CAUSES } from "../causes/guards.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { type Case, isComparison } from "../judge/case.ts";
import { type Failure, failingRequest } from "../judge/failure.ts";
import type { PartId } from "../report.ts";
import { type Guess, type Model, makeTest, type Test, testForAnswer } from "./model.ts";
import { failsAlike, isSlightError } from "./symptoms.ts";

export interface Witness {
  /** The failed test case that the witness was derived from. */
  readonly origin: FailedCase;
  /** What the port is compared with: the reference simulator, altered to have each bug already diagnosed. */
  readonly model: Model;
  /** `request` fails `test`, and `failure` says how. Shrinking runs the same test on other requests. */
  readonly test: Test;
  readonly request: Request;
  readonly failure: Failure;
  /**
   * The part of the port at fault, set by `locateFault`. It stays undefined for a fault that belongs to no part, such
   * as a crash, kept state, or digits lost in parsing or printing.
   */
  readonly part?: PartId;
  readonly cause?: Cause;
  /** A simulator variant that reproduces this bug, if there is one. It joins the model in the search for more bugs. */
  readonly guess?: Guess;
  /** True if the shrunk request did not fail on a fresh process, so the witness fell back to the original case. */
  readonly isUnconfirmed?: boolean;
  /** A passing request that differs from `request` in one field. */
  readonly nearestPassing?: Request;
  /** Sentences to append to the finding's message. */
  readonly notes: readonly string[];
  /** A pointer to the docs, for the finding's advice. */
  readonly advice?: string;
}

/**
 * The categories of witness, in the order in which they are examined. A fault in one category can also cause failures
 * in any later one.
 */
export const CATEGORIES = ["state", "no answer", "wrong value", "rounding", "law", "guard"] as const;
export type Category = (typeof CATEGORIES)[number];

/** Returns the case to examine. If one request of the check's case got an error, it becomes a case by itself. */
function caseToExamine({ testCase, failure }: FailedCase): Case {
  if (failure.kind === "error") return { kind: "compare", request: failingRequest(failure) };
  // A comparison sometimes sends its run twice. Two different answers break the law `repeatable`.
  const isRepeat = testCase.kind === "compare" && failure.isStateBug;
  return isRepeat ? { kind: "law", law: "repeatable", request: failingRequest(failure) } : testCase;
}

/** Wraps a failed case as a witness, with nothing found out yet. */
export function toWitness(failed: FailedCase, model: Model): Witness {
  const { failure } = failed;
  const testCase = caseToExamine(failed);
  const request = isComparison(testCase) ? failingRequest(failure) : testCase.request;
  const test = failure.kind === "error" && failure.cause !== CHANGES_INPUT ? testForAnswer : makeTest(testCase, model);
  return { origin: { ...failed, testCase }, model, test, request, failure, notes: [] };
}

export function failingFunction({ failure }: { readonly failure: Failure }): FunctionName {
  return functionOf(failingRequest(failure));
}

/** Whether the witness's case tests a property, such as a law, instead of comparing with one right answer. */
export function testsProperty({ origin }: Witness): boolean {
  return !isComparison(origin.testCase);
}

/** Returns the id of the witness's cause, whether it was named by the explanation or already by the failed check. */
export function causeOf({ cause, failure }: Witness): string | undefined {
  return cause?.id ?? failure.cause;
}

/**
 * If the request has an out-of-range input, such as 0 streams, returns the guard (the default for that input) that the
 * port may lack. Returns undefined if no missing guard could explain the failure.
 */
export function findGuard({ request, failure: { errorKind, cause, isStateBug } }: Witness): GuardCause | undefined {
  if (cause || isStateBug) return undefined;
  const isRefusal = errorKind === "error" || errorKind === "crash";
  return GUARD_CAUSES.find(({ covers, onlyForErrors }) => covers(request) && (isRefusal || !onlyForErrors));
}

export function categoryOf(witness: Witness): Category {
  const { failure, origin } = witness;
  // A failed "second start" case is often a side effect of another fault. So file it under "law", which is examined
  // late, and not under "state", which is examined first.
  if (failure.isStateBug && origin.testCase.kind !== "second start") return "state";
  if (testsProperty(witness)) return "law";
  if (findGuard(witness)) return "guard";
  if (failure.kind === "error" || failure.cause === CHANGES_INPUT) return "no answer";
  return failure.verdict === "close" || isSlightError(failure) ? "rounding" : "wrong value";
}

/**
 * Returns the witness moved to `request`, whose test gave `result`, or undefined unless `result` is the same kind of
 * failure.
 */
export function moveWitness(witness: Witness, request: Request, result: Failure | undefined): Witness | undefined {
  if (!result || !failsAlike(witness.failure, result)) return undefined;
  // A comparison may report another request than it was given, such as a truncated run, so use the failure's.
  return { ...witness, failure: result, request: testsProperty(witness) ? request : failingRequest(result) };
}

/**
 * Runs the witness's test on `request`. Returns the witness moved there, or undefined unless `request` fails in the
 * same way.
 */
export async function retest(witness: Witness, ask: Ask, request: Request): Promise<Witness | undefined> {
  return moveWitness(witness, request, await witness.test(ask, request));
}

export function withNote(witness: Witness, note: string): Witness {
  return { ...witness, notes: [...witness.notes, note] };
}
