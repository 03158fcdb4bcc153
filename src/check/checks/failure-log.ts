// Stores failed cases for the explanation step, in bounded memory. Dropping a failure never changes the verdict.
import type { PortError } from "../../port/connection.ts";
import { MEAN_GREETING } from "../../port/greeting.ts";
import { costOf, type Request } from "../../port/request.ts";
import { type Case, isComparison } from "../judge/case.ts";
import { type Failure, toFailure } from "../judge/failure.ts";
import { PROTOCOL_CHECK_ID } from "../plan/selection.ts";
import { findCheck } from "./table.ts";

/**
 * The requests that the port's process had answered before a case: `requests.slice(0, end)`. It is not copied, so that
 * many cases can share one array.
 */
export interface History {
  readonly requests: readonly Request[];
  readonly end: number;
}

export interface FailedCase {
  readonly check: string;
  readonly testCase: Case;
  readonly failure: Failure;
  /** The answers that the case got. */
  readonly answers: ReadonlyMap<Request, Float64Array>;
  readonly history: History;
}

export function requestsBefore({ history }: FailedCase): Request[] {
  return history.requests.slice(0, history.end);
}

/** Whether the failed check is a statistical test of the port's random draws (see `Check.testsDraws`). */
export function failedDrawTest({ check }: FailedCase): boolean {
  return findCheck(check).testsDraws === true;
}

/** Wraps an error that belongs to no test case, such as a bad exit status, as a `FailedCase`. */
export function conversationFailure(error: PortError, requests: readonly Request[]): FailedCase {
  const testCase: Case = { kind: "compare", request: error.details.request ?? MEAN_GREETING };
  const history = { requests, end: requests.length };
  return { check: PROTOCOL_CHECK_ID, testCase, failure: toFailure(error), answers: new Map(), history };
}

/**
 * How many failures of one kind are kept for each check. Wrong answers get far more room, since a second bug may show
 * in only a few of the many cases that a first bug fails.
 */
const MAX_PER_KIND = { wrongComparisons: 600, others: 8 };
/**
 * A request is large if its `costOf` (roughly its number of messages or samples) exceeds LARGE_COST. Once the stored
 * large requests cost more than MAX_TOTAL_COST together, a large failure is stored only if it is the first of its kind.
 */
const MAX_TOTAL_COST = 3e6;
const LARGE_COST = 2000;
/**
 * A stored failure keeps its process's `History` in memory. Once the histories hold this many requests, a failure from
 * yet another process is stored only if it is the first of its kind.
 */
const MAX_HISTORY_REQUESTS = 10_000;

const NO_HISTORY: History = { requests: [], end: 0 };

export class FailureLog {
  readonly all: FailedCase[] = [];
  readonly #counts = new Map<string, number>();
  readonly #histories = new Set<readonly Request[]>();
  #cost = 0;

  /**
   * Stores a failure if there is room. Two failures are of one kind if they agree in all the fields of `kind` below.
   * `origin` is "audit" if the request was sent for a law or to identify the port, and its answer then differed from
   * the reference's.
   */
  add(failed: FailedCase, origin: "case" | "audit"): void {
    const { verdict, part, isStateBug, errorKind, cause, departure, requests } = failed.failure;
    const name = requests.at(-1)?.name;
    const kind = [failed.check, origin, verdict, part, isStateBug, errorKind, cause, departure, name].join();
    const storedCount = this.#counts.get(kind) ?? 0;
    const isWrongComparison = verdict === "wrong" && origin === "case" && isComparison(failed.testCase);
    const limit = isWrongComparison ? MAX_PER_KIND.wrongComparisons : MAX_PER_KIND.others;
    const cost = [...failed.answers.keys()].map(costOf).reduce((sum, one) => sum + (one > LARGE_COST ? one : 0), 0);
    // Earlier requests are needed only to explain a `wrong` or `unchecked` failure, so no other failure keeps them.
    const history = verdict === "close" || verdict === "equivalent" ? NO_HISTORY : failed.history;
    const isTooCostly = (cost > 0 && this.#cost > MAX_TOTAL_COST) || !this.#hasRoomFor(history);
    if (storedCount >= limit || (storedCount > 0 && isTooCostly)) return;
    this.#counts.set(kind, storedCount + 1);
    this.#cost += cost;
    this.#histories.add(history.requests);
    this.all.push({ ...failed, history });
  }

  #hasRoomFor({ requests }: History): boolean {
    if (this.#histories.has(requests)) return true;
    return [...this.#histories].reduce((sum, { length }) => sum + length, 0) < MAX_HISTORY_REQUESTS;
  }
}
