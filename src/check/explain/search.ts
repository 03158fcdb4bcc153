// Trying requests in order of preference, within a budget.
import { nowMs } from "../../port/clock.ts";
import { costOf, type Request } from "../../port/request.ts";
import type { Retester } from "./retester.ts";

/** For one search, in messages: a few seconds of a plain Python port. */
const MOST_COST = 1_200_000;
const MOST_STARTS = 26;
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
  #budget = MOST_COST;

  /** `mayCrash` turns asking ahead off, since each crash would cost starts of its own. */
  constructor(retester: Retester, mayCrash: boolean, starts = MOST_STARTS) {
    const { port } = retester.session;
    this.#retester = retester;
    this.#asksAhead = Boolean(port.isBatch) && !mayCrash;
    this.#lastStart = port.starts + starts;
  }

  mayGoOn(): boolean {
    const { port, stoppedBy } = this.#retester.session;
    return nowMs() <= this.#deadline && !stoppedBy && port.starts < this.#lastStart;
  }

  /** Judges the requests in turn, and gives each with its result. Stop taking them once one will do. */
  async *tryEach<T>(
    requests: readonly Request[],
    judge: (request: Request) => Promise<T>,
  ): AsyncGenerator<[Request, T]> {
    const allowed = requests.filter((request) => this.#retester.mayAsk(request));
    const ahead = new Map<Request, Promise<T>>();
    for (const [i, request] of allowed.entries()) {
      if (!ahead.has(request)) {
        if (!this.mayGoOn()) {
          this.isCutShort = nowMs() > this.#deadline;
          return;
        }
        let cost = 0;
        for (const later of this.#asksAhead ? allowed.slice(i) : []) {
          cost += costOf(later);
          if (cost <= COST_AHEAD) ahead.set(later, judge(later));
        }
      }
      if (costOf(request) > this.#budget) continue;
      this.#budget -= costOf(request);
      yield [request, await (ahead.get(request) ?? judge(request))];
    }
  }
}
