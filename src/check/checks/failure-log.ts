// The failed cases that are kept for the explanation, in bounded memory. The verdict does not depend on them.
import { costOf, type Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import type { Failure } from "../judge/failure.ts";

export interface FailedCase {
  readonly check: string;
  readonly testCase: Case;
  readonly failure: Failure;
  /** The answers that the case got. */
  readonly answers: ReadonlyMap<Request, Float64Array>;
  /** What the process had been sent before. */
  readonly history: () => Request[];
}

/** For each check and kind of failure. A second bug can hide among the many comparisons that a first one fails. */
const MOST_KEPT = { wrongComparisons: 300, others: 3 };
/** Past this total, only the first failure of each check and kind is kept. */
const MOST_COST = 3e6;

export class FailureLog {
  readonly all: FailedCase[] = [];
  readonly #counts = new Map<string, number>();
  #cost = 0;

  add(failed: FailedCase, origin: "case" | "audit"): void {
    const { verdict, stage, trouble, cause, departure, requests } = failed.failure;
    const kind = [failed.check, origin, verdict, stage, trouble, cause, departure, requests.at(-1)?.name].join();
    const kept = this.#counts.get(kind) ?? 0;
    const isWrongComparison = verdict === "wrong" && origin === "case" && failed.testCase.kind === "compare";
    const room = isWrongComparison ? MOST_KEPT.wrongComparisons : MOST_KEPT.others;
    if (kept >= room || (kept > 0 && this.#cost > MOST_COST)) return;
    this.#counts.set(kind, kept + 1);
    for (const request of failed.answers.keys()) this.#cost += costOf(request);
    // Each history holds thousands of requests, and only a fault or a broken conversation is ever traced through one.
    this.all.push(verdict === "close" || verdict === "equivalent" ? { ...failed, history: () => [] } : failed);
  }

  clear(): void {
    this.all.length = 0;
    this.#counts.clear();
  }
}
