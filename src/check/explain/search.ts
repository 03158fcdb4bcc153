// Trying requests in order of preference, within a budget.
import { nowMs } from "../../port/clock.ts";
import { costOf, type Request } from "../../port/request.ts";
import type { Retester } from "./retester.ts";

/** For one search, in messages: a second or so of a plain Python port. */
const MOST_COST = 700_000;
const MOST_MS = 20_000;
/** Where each round costs a start, requests up to this cost are sent before it is known that they are needed. */
const COST_AHEAD = 300_000;

export class Search {
  /** Whether the clock ended the search. No other limit depends on the machine. */
  isCutShort = false;
  readonly #retester: Retester;
  readonly #asksAhead: boolean;
  readonly #lastStart: number;
  readonly #deadline = nowMs() + MOST_MS;
  readonly #tried = new Set<string>();
  #budget = MOST_COST;

  /** `mayCrash` turns asking ahead off, since each crash would cost starts of its own. */
  constructor(retester: Retester, mayCrash: boolean, starts: number) {
    const { port } = retester.session;
    this.#retester = retester;
    this.#asksAhead = Boolean(port.isBatch) && !mayCrash;
    this.#lastStart = port.starts + starts;
  }

  mayGoOn(): boolean {
    const { port, stoppedBy } = this.#retester.session;
    return nowMs() <= this.#deadline && !stoppedBy && port.starts < this.#lastStart;
  }

  /** The first of the requests for which `judge` has a result. None is tried twice, and nor is `known`. */
  async first<T>(
    requests: readonly Request[],
    judge: (request: Request) => Promise<T | undefined>,
    known?: Request,
  ): Promise<{ request: Request; result: T } | undefined> {
    if (known) this.#tried.add(this.#retester.keyOf(known));
    const isWanted = (request: Request): boolean =>
      costOf(request) <= this.#budget &&
      !this.#tried.has(this.#retester.keyOf(request)) &&
      this.#retester.mayAsk(request);
    const ahead = new Map<Request, Promise<T | undefined>>();
    try {
      for (const [i, request] of requests.entries()) {
        if (!isWanted(request)) continue;
        if (!ahead.has(request)) {
          if (!this.mayGoOn()) {
            this.isCutShort = nowMs() > this.#deadline;
            return undefined;
          }
          let cost = 0;
          for (const later of this.#asksAhead ? requests.slice(i).filter(isWanted) : []) {
            cost += costOf(later);
            if (cost <= COST_AHEAD) ahead.set(later, judge(later));
          }
        }
        this.#tried.add(this.#retester.keyOf(request));
        this.#budget -= costOf(request);
        const result = await (ahead.get(request) ?? judge(request));
        if (result !== undefined) return { request, result };
      }
      return undefined;
    } finally {
      // Their further requests go along with those of the next step.
      for (const unneeded of ahead.values()) unneeded.catch(() => {});
    }
  }
}
