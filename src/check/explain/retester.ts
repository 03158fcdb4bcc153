// The explanation's way to ask. It has a session of its own, so nothing that happens here can reach the verdict.
import { type Ask, type Port, PortError } from "../../port/connection.ts";
import { formatRequest, type Request } from "../../port/request.ts";
import { Session } from "../../port/session.ts";
import type { Subject } from "../causes/cause.ts";
import type { FailedCase } from "../checks/failure-log.ts";
import { excluding, overlookingChanges, whyLeftOut } from "../plan/exclusions.ts";
import type { Plan } from "../plan/plan.ts";
import { functionsOf } from "../plan/selection.ts";
import type { Depth } from "../report.ts";

/** For all findings together. A port that crashes on most requests would otherwise be started for each. */
const MOST_STARTS = 300;
/** A longer list of samples is known by its identity, since its line takes long to write. */
const LONGEST_KEY = 200;

export class Retester implements Subject {
  readonly session: Session;
  readonly restarts: boolean;
  /** Set once the port is known to change its input, so that its answers can be judged all the same. */
  overlooksChanges = false;
  readonly #plan: Plan;
  readonly #send: Ask;
  readonly #answers = new Map<string, Promise<Float64Array>>();
  readonly #listIds = new Map<readonly number[], number>();

  constructor(port: Port, plan: Plan, depth: Depth, failed: readonly FailedCase[]) {
    this.session = new Session(port);
    this.restarts = port.restarts;
    this.#plan = { ...plan, settings: { ...plan.settings, depth } };
    const lastStart = port.starts + MOST_STARTS;
    const send: Ask = (request) => this.session.ask(request, () => port.starts < lastStart);
    this.#send = excluding(send, functionsOf(plan.selection), plan.settings.allow);
    for (const { answers } of failed) {
      for (const [request, answer] of answers) this.#answers.set(this.keyOf(request), Promise.resolve(answer));
    }
  }

  /** Asks the port, whatever it has answered before. */
  readonly ask: Ask = (request) => this.#asSeen(this.#send)(request);

  /** Asks only what has not been answered before. */
  readonly recall: Ask = (request) => {
    const key = this.keyOf(request);
    const answer = this.#answers.get(key) ?? this.#send(request);
    this.#answers.set(key, answer);
    return this.#asSeen(() => answer)(request);
  };

  remembers(request: Request): boolean {
    return this.#answers.has(this.keyOf(request));
  }

  /** Whether the options of the run would have let this request be sent. */
  mayAsk(request: Request): boolean {
    const { selection, settings } = this.#plan;
    return !whyLeftOut(request, functionsOf(selection), settings);
  }

  askAll(...requests: Request[]): Promise<Float64Array[]> {
    return Promise.all(requests.map((request) => this.ask(request)));
  }

  askAfresh(...requests: Request[]): Promise<Float64Array[]> {
    return this.afresh([], () => this.askAll(...requests));
  }

  /** Runs a step on a fresh process. `history` goes before it in the same round, for its effect alone. */
  async afresh<T>(history: readonly Request[], step: () => Promise<T>): Promise<T> {
    await this.session.abandon();
    let hasEnded = false;
    for (const request of history) {
      // Once the history itself has ended the process, the rest of it would only end more.
      this.session
        .ask(request, () => !hasEnded)
        .catch((error) => (hasEnded ||= error instanceof PortError && error.trouble === "crash"));
    }
    return step();
  }

  /** Two requests with one key are the same request. */
  keyOf(request: Request): string {
    if (!("samples" in request) || request.samples.length <= LONGEST_KEY) return formatRequest(request);
    const id = this.#listIds.get(request.samples) ?? this.#listIds.size;
    this.#listIds.set(request.samples, id);
    return `${request.name} ${request.p} of list ${id}`;
  }

  #asSeen(ask: Ask): Ask {
    return this.overlooksChanges ? overlookingChanges(ask) : ask;
  }
}
