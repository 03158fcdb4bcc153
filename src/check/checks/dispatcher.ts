// Sends the checks' requests to the port. It drops the requests that the options exclude, and stops sending to a
// function that has hung or keeps crashing.
import type { FunctionName } from "../../model/functions.ts";
import { type Ask, isCrashOrKill, PortError } from "../../port/connection.ts";
import { functionOf, resultLength } from "../../port/request.ts";
import type { Session } from "../../port/session.ts";
import type { Case } from "../judge/case.ts";
import { isWithinDepth } from "../plan/depth.ts";
import { findAllowance, withExclusions } from "../plan/exclusions.ts";
import { selectedFunctions } from "../plan/selection.ts";
import type { Plan } from "./plan.ts";

/** After this many crashes, a function gets no more requests, and its remaining checks are left unfinished. */
const MAX_CRASHES = 4;

export class Dispatcher {
  readonly session: Session;
  readonly plan: Plan;
  /** For each cause that --allow names, the test cases that were not sent because of it. */
  readonly leftOut = new Map<string, Case[]>();
  /**
   * The functions that did not print their samples back after the result, so holcheck cannot tell if they modify them.
   */
  readonly withoutEcho = new Set<FunctionName>();
  readonly #crashes: { check: string; name: FunctionName }[] = [];

  constructor(session: Session, plan: Plan) {
    this.session = session;
    this.plan = plan;
  }

  /**
   * Saves an excluded case in `leftOut`, if --allow is what excluded it. Those cases are tried after the checks, to
   * warn if the port no longer needs the --allow.
   */
  setAside(testCase: Case): void {
    const { request } = testCase;
    const { depth, allow } = this.plan.settings;
    const cause = isWithinDepth(request, depth) && findAllowance(request, allow);
    if (!cause) return;
    const cases = this.leftOut.get(cause) ?? [];
    cases.push(testCase);
    this.leftOut.set(cause, cases);
  }

  /** Whether a function has hung, or crashed so often, that it gets no more requests. */
  hasGivenUpOn(name: FunctionName): boolean {
    const crashes = this.#crashes.filter((crash) => crash.name === name);
    return this.session.hasGivenUpOn(name) || crashes.length >= MAX_CRASHES;
  }

  /**
   * Returns the function that `check` sends its requests with.
   *
   * After a port function crashes in this check, the check's requests to it are dropped, unless `hasBegun()` says that
   * the current case has already started. Such a case may be about to show another bug. `anyFunction` permits requests
   * to every selected function, and not only to those of this check.
   */
  askFor(check: string, { hasBegun = (): boolean => false, anyFunction = false } = {}): Ask {
    const send: Ask = async (request) => {
      const name = functionOf(request);
      const isWanted = (): boolean =>
        !this.hasGivenUpOn(name) &&
        (hasBegun() || !this.#crashes.some((crash) => crash.name === name && crash.check === check));
      try {
        const answer = await this.session.ask(request, isWanted);
        const hasSamples = "samples" in request && request.samples.length > 0;
        if (hasSamples && answer.length === resultLength(request)) this.withoutEcho.add(name);
        return answer;
      } catch (error) {
        if (error instanceof PortError && isCrashOrKill(error.errorKind)) this.#crashes.push({ check, name });
        throw error;
      }
    };
    const { selection, settings } = this.plan;
    const functions = anyFunction ? selectedFunctions(selection) : (selection.get(check) ?? []);
    return withExclusions(send, functions, settings.allow);
  }
}
