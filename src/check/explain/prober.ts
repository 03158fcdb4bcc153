// A `Prober` is how the explanation talks to the port. It sends requests, caches the answers, restarts the port and
// limits the work. It has its own `Session`, so nothing that happens here can affect the verdict.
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
import { whyExcludedAtDepth, withExclusions } from "../plan/exclusions.ts";
import { selectedFunctions } from "../plan/selection.ts";
import type { Model } from "./model.ts";

/**
 * The limits on one search, such as shrinking a request. `cost` is in simulated messages, and takes a plain Python port
 * about a second. Each start of the port counts as `costOfStart` messages.
 */
const BUDGET = { cost: 800_000, costOfStart: 35_000, ms: 20_000 };
/**
 * The limit on starts of the port in the whole explanation. Without it, a port that crashes on most requests would be
 * restarted for each of them.
 */
const MAX_STARTS = 300;

export interface Budget {
  hasRemaining(): boolean;
  /** Whether the time limit has passed. It is the only limit that depends on the machine's speed. */
  isLate(): boolean;
}

export interface Prober extends PortAccess {
  readonly session: Session;
  readonly plan: Plan;
  /** The reference as the checks used it, with no known mistake built in. */
  readonly plainModel: Model;
  /** Sends a request, or returns the cached answer if it was sent before. */
  readonly askCached: Ask;
  /** Whether the user's options, such as --skip, --allow and --depth, permit this request. */
  readonly mayAsk: (request: Request) => boolean;
  /** Restarts the port, sends `history` without waiting for its answers, and then runs `step`, with no cache. */
  runAfresh<T>(history: readonly Request[], step: (ask: Ask) => Promise<T>): Promise<T>;
  /** Returns a new budget for one search that concerns this failure. */
  startBudget(failure: Failure): Budget;
}

/** Returns a cache key for a request. Samples are hashed, which is much faster than formatting a long list. */
export function requestKey(request: Request): string {
  return "samples" in request
    ? formatRequest({ ...request, samples: [] }) + digest(request.samples)
    : formatRequest(request);
}

/** Memoizes `ask`. The cache starts with the answers that the failed cases already got. */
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
  const askCached = memoizeAsk(ask, failed);

  const runAfresh: Prober["runAfresh"] = async (history, step) => {
    await session.drainAndKill();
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
    // Under --batch each try starts a process. Only a `wrong` failure is worth that, so the others get no budget.
    const maxCost = spent() + (port.isBatch && verdict !== "wrong" ? 0 : BUDGET.cost);
    const deadline = nowMs() + BUDGET.ms;
    const isLate = (): boolean => nowMs() > deadline;
    return { isLate, hasRemaining: () => spent() < maxCost && !isLate() && !session.stoppedBy };
  };

  return {
    session,
    plan,
    plainModel: { judging, source: judging.profile.source, guesses: [], ignoresInputChanges: false },
    canReset: port.canReset,
    askCached,
    mayAsk: (request) => !whyExcludedAtDepth(request, functions, settings),
    askAll: (...requests) => Promise.all(requests.map((request) => askCached(request))),
    askAfresh: (...requests) => runAfresh([], () => Promise.all(requests.map((request) => ask(request)))),
    runAfresh,
    startBudget,
  };
}
