// The failed cases that are kept for the explanation, in bounded memory. The verdict does not depend on them.
import type { PortError } from "../../port/connection.ts";
import { MEAN_GREETING } from "../../port/greeting.ts";
import { costOf, type Request } from "../../port/request.ts";
import { type Case, isComparison } from "../judge/case.ts";
import { type Failure, toFailure } from "../judge/failure.ts";
import { CONVERSATION_CHECK } from "../plan/selection.ts";
import { findCheck } from "./table.ts";

/**
 * The requests that a process had answered before a case: those in `requests` before index `end`. Many cases share the
 * array.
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

/** Whether a case failed a test of chance that points to the draws, or to how they are used. */
export function failedDrawTest({ check }: FailedCase): boolean {
  return findCheck(check).testsDraws === true;
}

/** A failure of the port as a whole, such as a bad exit, in the shape of a failed case. */
export function conversationFailure(error: PortError, requests: readonly Request[]): FailedCase {
  const testCase: Case = { kind: "compare", request: error.details.request ?? MEAN_GREETING };
  const history = { requests, end: requests.length };
  return { check: CONVERSATION_CHECK, testCase, failure: toFailure(error), answers: new Map(), history };
}

/**
 * How many failures of one kind are kept for each check. Wrong answers get far more room, since a second bug may show
 * in only a few of the many cases that a first bug fails.
 */
const MOST_KEPT = { wrongComparisons: 600, others: 8 };
/**
 * A request that costs more than LARGE messages is large. Once the kept ones add up to MOST_COST, a large failure is
 * kept only if it is the first of its kind.
 */
const MOST_COST = 3e6;
const LARGE = 2000;
/**
 * A failure also keeps the earlier requests of its process in memory. Once this many are held, a failure from yet
 * another process is kept only if it is the first of its kind.
 */
const MOST_IN_HISTORIES = 10_000;

const NO_HISTORY: History = { requests: [], end: 0 };

export class FailureLog {
  readonly all: FailedCase[] = [];
  readonly #counts = new Map<string, number>();
  readonly #histories = new Set<readonly Request[]>();
  #cost = 0;

  add(failed: FailedCase, origin: "case" | "audit"): void {
    const { verdict, part, isOfState, errorKind, cause, departure, requests } = failed.failure;
    const name = requests.at(-1)?.name;
    const kind = [failed.check, origin, verdict, part, isOfState, errorKind, cause, departure, name].join();
    const kept = this.#counts.get(kind) ?? 0;
    const isWrongComparison = verdict === "wrong" && origin === "case" && isComparison(failed.testCase);
    const room = isWrongComparison ? MOST_KEPT.wrongComparisons : MOST_KEPT.others;
    const cost = [...failed.answers.keys()].map(costOf).reduce((sum, one) => sum + (one > LARGE ? one : 0), 0);
    // Earlier requests are needed only to explain a `wrong` or `unchecked` failure, so no other failure keeps them.
    const history = verdict === "close" || verdict === "equivalent" ? NO_HISTORY : failed.history;
    const isTooCostly = (cost > 0 && this.#cost > MOST_COST) || !this.#hasRoomFor(history);
    if (kept >= room || (kept > 0 && isTooCostly)) return;
    this.#counts.set(kind, kept + 1);
    this.#cost += cost;
    this.#histories.add(history.requests);
    this.all.push({ ...failed, history });
  }

  #hasRoomFor({ requests }: History): boolean {
    if (this.#histories.has(requests)) return true;
    return [...this.#histories].reduce((sum, { length }) => sum + length, 0) < MOST_IN_HISTORIES;
  }
}
