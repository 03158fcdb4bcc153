// The prober is the explanation's access to the port: it asks, remembers answers, restarts the port and keeps a budget. It
// has a session of its own, so nothing that happens here can reach the verdict.
import { nowMs } from "../../port/clock.ts";
import { type Ask, type Port, PortError } from "../../port/connection.ts";
import { costOf, formatRequest, type Request } from "../../port/request.ts";
import { Session } from "../../port/session.ts";
import type { PortAccess } from "../causes/cause.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import type { Plan } from "../checks/plan.ts";
import type { JudgingContext } from "../judge/context.ts";
import { digest } from "../judge/digest.ts";
import type { Failure } from "../judge/failure.ts";
import { whyLeftOut, withExclusions } from "../plan/exclusions.ts";
import { selectedFunctions } from "../plan/selection.ts";
import type { Model } from "./model.ts";

/**
 * The limit for one search, such as shrinking a request. Its cost is counted in messages, and is about a second of a
 * plain Python port. Each restart of the port counts as `costOfStart` messages.
 */
const BUDGET = { cost: 800_000, costOfStart: 35_000, ms: 20_000 };
/**
 * The limit on restarts, for all findings together. A port that crashes on most requests would otherwise need one for
 * each.
 */
const MAX_STARTS = 300;

export interface Budget {
  isLeft(): boolean;
  /** Whether the clock has ended the search. No other limit depends on the machine. */
  isLate(): boolean;
}

export interface Prober extends PortAccess {
  readonly session: Session;
  /** The model that the checks held the port to, with no cause built in. */
  readonly plainModel: Model;
  /** Asks only what has not been answered before. */
  readonly recall: Ask;
  /** Whether the options of the run would have let this request be sent. */
  readonly mayAsk: (request: Request) => boolean;
  /** Runs a step on a fresh process. `history` goes before it in the same round, for its effect alone. */
  runAfresh<T>(history: readonly Request[], step: (ask: Ask) => Promise<T>): Promise<T>;
  /** Starts the budget of one search around a failure. */
  startBudget(failure: Failure): Budget;
}

/** Two requests with one key are the same request. A long list is hashed much sooner than it is written out. */
export function requestKey(request: Request): string {
  return "samples" in request
    ? formatRequest({ ...request, samples: [] }) + digest(request.samples)
    : formatRequest(request);
}

/** Asks for each request once at most, and not at all where a failed case has its answer. */
function memoizeAsk(ask: Ask, failed: readonly FailedCase[]): Ask {
  const known = failed.flatMap(({ answers }) => [...answers]);
  const answers = new Map(known.map(([request, answer]) => [requestKey(request), Promise.resolve(answer)]));
  return (request) => {
    const key = requestKey(request);
    const answer = answers.get(key) ?? ask(request);
    answers.set(key, answer);
    return answer;
  };
}

export function openProber(port: Port, plan: Plan, judging: JudgingContext, failed: readonly FailedCase[]): Prober {
  const session = new Session(port);
  const functions = selectedFunctions(plan.selection);
  const settings = { ...plan.settings, depth: judging.depth };
  const lastStart = port.starts + MAX_STARTS;
  let costSent = 0;

  const send: Ask = (request) => {
    costSent += costOf(request);
    return session.ask(request, () => port.starts < lastStart);
  };
  const ask = withExclusions(send, functions, settings.allow);
  const recall = memoizeAsk(ask, failed);

  const runAfresh: Prober["runAfresh"] = async (history, step) => {
    await session.abandon();
    // If one of those requests crashes the port, the rest are not sent, since each might cost another restart.
    let hasCrashed = false;
    const noteCrash = (error: unknown): void => {
      hasCrashed ||= error instanceof PortError && error.errorKind === "crash";
    };
    for (const request of history) session.ask(request, () => !hasCrashed).catch(noteCrash);
    return step(ask);
  };

  const startBudget: Prober["startBudget"] = ({ verdict }) => {
    const spent = (): number => costSent + port.starts * BUDGET.costOfStart;
    // Under --batch each try costs a start. That is spent on a bug, and not on rounding or other draws.
    const maxCost = spent() + (port.isBatch && verdict !== "wrong" ? 0 : BUDGET.cost);
    const deadline = nowMs() + BUDGET.ms;
    const isLate = (): boolean => nowMs() > deadline;
    return { isLate, isLeft: () => spent() < maxCost && !isLate() && !session.stoppedBy };
  };

  return {
    session,
    plainModel: { judging, source: judging.profile.source, guesses: [], ignoresInputChanges: false },
    restarts: port.restarts,
    recall,
    mayAsk: (request) => !whyLeftOut(request, functions, settings),
    askAll: (...requests) => Promise.all(requests.map((request) => recall(request))),
    askAfresh: (...requests) => runAfresh([], () => Promise.all(requests.map((request) => ask(request)))),
    runAfresh,
    startBudget,
  };
}
