// Puts single cases to a port during the investigation, within what its restarts and hangs allow.
import { isDeepStrictEqual } from "node:util";
import { type Ask, PortError } from "../../port/connection.ts";
import { formatRequest, keyOf, type Request } from "../../port/request.ts";
import { attempt, deciding, type Flaw, type Judge, type Judgement, unlessTrouble } from "../judge/flaw.ts";
import type { Session } from "../session.ts";
import type { Failure } from "../survey.ts";
import type { Lead } from "./explanation.ts";
import { fewest, replay } from "./history.ts";

export class Bench {
  readonly session: Session;
  readonly #answers = new Map<string | Request, Promise<Float64Array>>();
  readonly #hangsBefore: number;
  /** Requests that come together must not each start a process. */
  #starting: Promise<boolean> = Promise.resolve(true);

  constructor(session: Session, failures: readonly Failure[]) {
    this.session = session;
    this.#hangsBefore = session.hangs;
    for (const { answers } of failures) {
      for (const [request, answer] of answers) this.#answers.set(keyOf(request), Promise.resolve(answer));
    }
  }

  /** Each hang costs a whole timeout, so one ends the investigation. */
  get hung(): boolean {
    return this.session.hangs > this.#hangsBefore;
  }

  async #usable(): Promise<boolean> {
    if (this.hung || (!this.session.alive && !this.session.canRestart)) return false;
    await this.session.ready();
    return true;
  }

  /** Asks only what has not been answered before. */
  readonly recall: Ask = (request) => {
    const key = keyOf(request);
    let answer = this.#answers.get(key);
    if (!answer) {
      this.#starting = this.#starting.then(() => this.#usable());
      answer = this.#starting.then((usable) =>
        usable ? this.session.ask(request) : Promise.reject(new PortError("dropped", "The port is gone.")),
      );
      this.#answers.set(key, answer);
    }
    return answer;
  };

  /** Judges a case on whatever process is running. */
  async judge(judge: Judge, request: Request): Judgement {
    const flaw = (await this.#usable()) ? await attempt(judge, this.session.ask, request) : undefined;
    return flaw?.trouble === "dropped" ? undefined : flaw;
  }

  /** Judges a case on a fresh process, after `history`. */
  async afresh(judge: Judge, request: Request, history: readonly Request[] = []): Judgement {
    if (this.hung) return undefined;
    await replay(this.session, history);
    return this.session.alive ? this.judge(judge, request) : undefined;
  }

  /** For a failure that a fresh process does not show: the same with the earlier requests that it needs. */
  async withHistory({ request, flaw, judge }: Lead, history: readonly Request[]): Promise<Flaw> {
    let shown: Flaw | undefined;
    const shows = async (before: readonly Request[]): Promise<boolean> => {
      const again = await this.afresh(judge, request, before);
      if (again?.verdict !== flaw.verdict) return false;
      // Where it is the number of requests that counts, so does the greeting.
      const counted = again.trouble || before.length > 2 ? (this.session.port.greeting ?? []) : [];
      shown = { ...again, requests: [counted, before, again.requests].flat() };
      return true;
    };
    if (flaw.trouble === "hang") await shows(history);
    else if (!(await shows([request]))) await fewest(this.session, history, shows);
    if (!shown) {
      const message = `${flaw.message} It did not happen again on a fresh process, so the port depends on something besides its requests.`;
      return { ...flaw, stage: "state", message };
    }
    const earlier = shown.requests.length - flaw.requests.length;
    const needs = `It happens only after ${earlier === 1 ? "an earlier request" : `${earlier} earlier requests`}`;
    if (shown.trouble) return { ...shown, stage: "state", message: `${shown.message} ${needs}.` };
    const stale = await this.#isStale(shown);
    const message = stale
      ? "The port answers the last request with its answer to an earlier one. A cache must be keyed on every field."
      : `The port answers the last request wrongly. ${needs}. The reference keeps nothing between calls.`;
    return { ...shown, stage: "state", message, cause: stale ? "stale-answer" : undefined };
  }

  async #isStale(flaw: Flaw): Promise<boolean> {
    const [first] = flaw.requests;
    if (formatRequest(first) === formatRequest(deciding(flaw))) return false;
    await this.session.fresh();
    const answer = await unlessTrouble(this.session.ask(first));
    return isDeepStrictEqual(answer?.subarray(0, flaw.actual?.length), flaw.actual);
  }
}
