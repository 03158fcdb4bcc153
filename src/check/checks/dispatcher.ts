// Stands between the checks and the port. It holds back the requests that the options leave out, and most requests to a
// function that has crashed or hung.
import type { FunctionName } from "../../model/functions.ts";
import { type Ask, endsProcess, PortError } from "../../port/connection.ts";
import { functionOf, type Request, resultLength } from "../../port/request.ts";
import type { Session } from "../../port/session.ts";
import type { Case } from "../judge/case.ts";
import { isWithinDepth } from "../plan/depth.ts";
import { allowanceFor, whyLeftOut, withExclusions } from "../plan/exclusions.ts";
import { selectedFunctions } from "../plan/selection.ts";
import type { Plan } from "./plan.ts";

/** After this many crashes of one function, more would tell nothing new. Its other checks are then not reached. */
const MOST_CRASHES = 4;

export class Dispatcher {
  readonly session: Session;
  /** For each cause that --allow names, the test cases that were not sent because of it. */
  readonly leftOut = new Map<string, Case[]>();
  /**
   * The functions that did not print their samples after an answer, so that a change to the samples would go unseen.
   */
  readonly withoutEcho = new Set<FunctionName>();
  readonly #plan: Plan;
  readonly #crashes: { check: string; name: FunctionName }[] = [];

  constructor(session: Session, plan: Plan) {
    this.session = session;
    this.#plan = plan;
  }

  /** Why the options keep a request from being sent for this check. With no check given: for any check. */
  exclusionOf(request: Request, check?: string): string | undefined {
    return whyLeftOut(request, this.#functionsOf(check), this.#plan.settings);
  }

  /** Keeps a case that --allow left out. It is tried at the end, to warn if the allowance is no longer needed. */
  setAside(testCase: Case): void {
    const { request } = testCase;
    const { depth, allow } = this.#plan.settings;
    const cause = isWithinDepth(request, depth) && allowanceFor(request, allow);
    if (!cause) return;
    const cases = this.leftOut.get(cause) ?? [];
    cases.push(testCase);
    this.leftOut.set(cause, cases);
  }

  /** Whether a function has hung, or crashed so often, that it gets no more requests. */
  hasGivenUpOn(name: FunctionName): boolean {
    const crashes = this.#crashes.filter((crash) => crash.name === name);
    return this.session.hasGivenUpOn(name) || crashes.length >= MOST_CRASHES;
  }

  /**
   * Gives the function through which one check sends its requests. Once a function has crashed in this check, no new
   * case of it is started. A case that `hasBegun` may still send its further requests, since it may be about to show
   * another bug.
   */
  askFor(check: string, { hasBegun = (): boolean => false, ofAnyFunction = false } = {}): Ask {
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
        if (error instanceof PortError && endsProcess(error.errorKind)) this.#crashes.push({ check, name });
        throw error;
      }
    };
    return withExclusions(send, this.#functionsOf(ofAnyFunction ? undefined : check), this.#plan.settings.allow);
  }

  #functionsOf(check?: string): readonly FunctionName[] {
    const { selection } = this.#plan;
    return check === undefined ? selectedFunctions(selection) : (selection.get(check) ?? []);
  }
}
