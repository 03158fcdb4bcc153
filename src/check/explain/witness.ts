// A witness is a request that shows one fault, with all that has been found out about it. Each step of the explanation
// takes a witness and gives a better one.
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
  /** The failed case that it was found from. */
  readonly origin: FailedCase;
  readonly model: Model;
  /** `request` fails `test`, and `failure` says how. Shrinking tries other requests on the same test. */
  readonly test: Test;
  readonly request: Request;
  readonly failure: Failure;
  /** Missing until it is located, and for a fault of state, of number text or of the process. */
  readonly part?: PartId;
  readonly cause?: Cause;
  /** Set where the cause can be built into the model. */
  readonly guess?: Guess;
  /** Set where the request was not seen to fail by itself, on a fresh process. */
  readonly isUnconfirmed?: boolean;
  /** A request like it that passes. */
  readonly nearest?: Request;
  /** Further sentences on what was measured. */
  readonly notes: readonly string[];
  /** Where to read on. */
  readonly advice?: string;
}

/**
 * The kinds of failure, in the order in which they are looked at. A fault of one kind can also cause failures of any
 * later kind.
 */
export const CATEGORIES = ["state", "no answer", "wrong value", "rounding", "law", "guard"] as const;
export type Category = (typeof CATEGORIES)[number];

/** The case to examine. Where a single request of the check's case has failed, that request is examined by itself. */
function caseToExamine({ testCase, failure }: FailedCase): Case {
  if (failure.kind === "error") return { kind: "compare", request: failingRequest(failure) };
  // A comparison sometimes sends its run twice. Two different answers break the law `repeatable`.
  const isRepeat = testCase.kind === "compare" && failure.isOfState;
  return isRepeat ? { kind: "law", law: "repeatable", request: failingRequest(failure) } : testCase;
}

/** A failed case as it stands. */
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

/** Whether its case tests a property, such as a law or a test of chance, and has no single right answer to compare. */
export function testsProperty({ origin }: Witness): boolean {
  return !isComparison(origin.testCase);
}

/** The id of its cause, from the catalogue or from the judge. */
export function causeOf({ cause, failure }: Witness): string | undefined {
  return cause?.id ?? failure.cause;
}

/** A guard whose value the request has, and whose lack may be the reason for the failure. */
export function findGuard({ request, failure: { errorKind, cause, isOfState } }: Witness): GuardCause | undefined {
  if (cause || isOfState) return undefined;
  const isRefusal = errorKind === "error" || errorKind === "crash";
  return GUARD_CAUSES.find(({ covers, needsRefusal }) => covers(request) && (isRefusal || !needsRefusal));
}

export function categoryOf(witness: Witness): Category {
  const { failure, origin } = witness;
  // Many other faults also make two starts of a port differ, so a failed second start is looked at late, with the laws.
  if (failure.isOfState && origin.testCase.kind !== "second start") return "state";
  if (testsProperty(witness)) return "law";
  if (findGuard(witness)) return "guard";
  if (failure.kind === "error" || failure.cause === CHANGES_INPUT) return "no answer";
  return failure.verdict === "close" || isSlightError(failure) ? "rounding" : "wrong value";
}

/** Moves a witness to another request, whose test gave `result`. Gives nothing unless that fails in the same way. */
export function moveWitness(witness: Witness, request: Request, result: Failure | undefined): Witness | undefined {
  if (!result || !failsAlike(witness.failure, result)) return undefined;
  // A comparison may cut a long run short, or find its failure in a request of its own.
  return { ...witness, failure: result, request: testsProperty(witness) ? request : failingRequest(result) };
}

export async function retest(witness: Witness, ask: Ask, request: Request): Promise<Witness | undefined> {
  return moveWitness(witness, request, await witness.test(ask, request));
}

export function withNote(witness: Witness, note: string): Witness {
  return { ...witness, notes: [...witness.notes, note] };
}
