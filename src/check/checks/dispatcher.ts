// Decides which requests of a check go to the port: none that the options leave out, and few after a crash or a hang.
import type { FunctionName } from "../../model/functions.ts";
import { type Ask, endsProcess, PortError } from "../../port/connection.ts";
import { functionOf, type Request, resultLength } from "../../port/request.ts";
import type { Session } from "../../port/session.ts";
import type { Case } from "../judge/case.ts";
import { isWithinDepth } from "../plan/depth.ts";
import { allowanceFor, excluding, whyLeftOut } from "../plan/exclusions.ts";
import { functionsOf } from "../plan/selection.ts";
import type { Plan } from "./plan.ts";

/** After this many crashes of one function, more would tell nothing new. Its other checks are then not reached. */
const MOST_CRASHES = 4;

export class Dispatcher {
  readonly session: Session;
  /** For each allowed cause, the cases that it left out. */
  readonly leftOut = new Map<string, Case[]>();
  /** The statistics of which an answer came without its samples. */
  readonly withoutEcho = new Set<FunctionName>();
  readonly #plan: Plan;
  readonly #crashes: { check: string; name: FunctionName }[] = [];

  constructor(session: Session, plan: Plan) {
    this.session = session;
    this.#plan = plan;
  }

  /** Why the options leave a request out of one check, or out of all. */
  exclusionOf(request: Request, check?: string): string | undefined {
    return whyLeftOut(request, this.#functionsOf(check), this.#plan.settings);
  }

  /** Keeps a case that was left out, to see later whether its allowance is needed. */
  setAside(testCase: Case): void {
    const { request } = testCase;
    const { depth, allow } = this.#plan.settings;
    const cause = isWithinDepth(request, depth) && allowanceFor(request, allow);
    if (!cause) return;
    const cases = this.leftOut.get(cause) ?? [];
    cases.push(testCase);
    this.leftOut.set(cause, cases);
  }

  /** Whether a function is asked no more. */
  hasGivenUpOn(name: FunctionName): boolean {
    const crashes = this.#crashes.filter((crash) => crash.name === name);
    return this.session.hasGivenUpOn(name) || crashes.length >= MOST_CRASHES;
  }

  /**
   * The way to ask on behalf of one check. A crash ends that function's cases in that check, but a case that has had an
   * answer may go on asking, since it may be about to show another bug.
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
        if (error instanceof PortError && endsProcess(error.trouble)) this.#crashes.push({ check, name });
        throw error;
      }
    };
    return excluding(send, this.#functionsOf(ofAnyFunction ? undefined : check), this.#plan.settings.allow);
  }

  #functionsOf(check?: string): readonly FunctionName[] {
    const { selection } = this.#plan;
    return check === undefined ? functionsOf(selection) : (selection.get(check) ?? []);
  }
}
