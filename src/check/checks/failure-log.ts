// The failed cases that are kept for the explanation, in bounded memory. The verdict does not depend on them.
import type { PortError } from "../../port/connection.ts";
import { MEAN_GREETING } from "../../port/greeting.ts";
import { costOf, type Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import { type Failure, failureOf } from "../judge/failure.ts";
import { CONVERSATION } from "./table.ts";

export interface FailedCase {
  readonly check: string;
  readonly testCase: Case;
  readonly failure: Failure;
  /** The answers that the case got. */
  readonly answers: ReadonlyMap<Request, Float64Array>;
  /** What the process had been sent before. */
  readonly history: () => Request[];
}

/** A failure that belongs to no case of any check. */
export function conversationFailure(error: PortError, history: Request[]): FailedCase {
  const testCase: Case = { kind: "compare", request: error.details.request ?? MEAN_GREETING };
  return { check: CONVERSATION.id, testCase, failure: failureOf(error), answers: new Map(), history: () => history };
}

/** For each check and kind of failure. A second bug can hide among the many comparisons that a first one fails. */
const MOST_KEPT = { wrongComparisons: 600, others: 8 };
/** Past this total of large requests, only the first large failure of each check and kind is kept. */
const MOST_COST = 3e6;
const LARGE = 2000;

export class FailureLog {
  readonly all: FailedCase[] = [];
  readonly #counts = new Map<string, number>();
  #cost = 0;

  add(failed: FailedCase, origin: "case" | "audit"): void {
    const { verdict, stage, trouble, cause, departure, subject, requests } = failed.failure;
    const kind = [
      failed.check,
      origin,
      verdict,
      stage,
      trouble,
      cause,
      departure,
      subject,
      requests.at(-1)?.name,
    ].join();
    const kept = this.#counts.get(kind) ?? 0;
    const isWrongComparison = verdict === "wrong" && origin === "case" && failed.testCase.kind === "compare";
    const room = isWrongComparison ? MOST_KEPT.wrongComparisons : MOST_KEPT.others;
    const cost = [...failed.answers.keys()].map(costOf).reduce((sum, one) => sum + (one > LARGE ? one : 0), 0);
    if (kept >= room || (kept > 0 && cost > 0 && this.#cost > MOST_COST)) return;
    this.#counts.set(kind, kept + 1);
    this.#cost += cost;
    // Each history holds thousands of requests, and only a fault or a broken conversation is ever traced through one.
    this.all.push(verdict === "close" || verdict === "equivalent" ? { ...failed, history: () => [] } : failed);
  }
}
