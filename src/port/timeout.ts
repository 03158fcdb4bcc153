// The timeout for an answer. A slow port is not wrong, so the timeout grows with the request's size and with the port's
// measured times. A "cost" is `costOf(request)`: roughly its number of messages or samples.
import { type Caller, optionFor } from "./caller.ts";
import { Stopwatch, settlesBefore } from "./clock.ts";
import { costOf, type Request } from "./request.ts";

const MIN_SECONDS = 10;
/** The time allowed for each message or sample. A plain Python port needs less than a tenth of it. */
const MS_PER_COST = 0.05;
/** A check sends no request that is more than this many times as large as the largest so far. */
export const MAX_SIZE_GROWTH = 4;
/**
 * The timeout allows this many times the expected time. If the port is quadratic, the next request may take
 * MAX_SIZE_GROWTH² times as long as the slowest so far. A quarter is added to that for noise.
 */
const MARGIN = 1.25 * MAX_SIZE_GROWTH ** 2;

export interface TimeoutOptions {
  /** A fixed timeout in seconds for each answer. If undefined, the timeout adapts. */
  readonly timeout?: number;
  /** An upper limit in seconds for the adaptive timeout. */
  readonly ceiling?: number;
  readonly caller: Caller;
}

export class AdaptiveTimeout {
  readonly #options: TimeoutOptions;
  readonly #sinceAnswer = new Stopwatch();
  #longestMs = 0;
  #totalMs = 0;
  #totalCost = 0;

  constructor(options: TimeoutOptions) {
    this.#options = options;
  }

  /** Records how long the port took to answer one request. */
  noteTime(request: Request, ms: number): void {
    this.#longestMs = Math.max(this.#longestMs, ms);
    this.#totalMs += ms;
    this.#totalCost += costOf(request);
  }

  /** Call on each answer. If `request` is given, the time since the last answer counts as its time. */
  noteAnswer(request?: Request): void {
    const ms = this.#sinceAnswer.lap();
    if (request) this.noteTime(request, ms);
  }

  /**
   * Call on the first answer of a batch port's round. Such a port may write all its answers at the end. So count the
   * time to the first answer, minus the startup time `startMs`, as a candidate for the slowest answer.
   */
  noteFirstAnswer(startMs: number): void {
    this.#longestMs = Math.max(this.#longestMs, this.#sinceAnswer.lap() - startMs);
  }

  /** Returns the timeout for a request of this cost. */
  limitMs(cost: number): number {
    const { timeout, ceiling = Infinity } = this.#options;
    if (timeout !== undefined) return 1000 * timeout;
    const expectedMs = Math.max(this.#longestMs, (cost * this.#totalMs) / Math.max(this.#totalCost, 1));
    return Math.min(1000 * MIN_SECONDS + cost * MS_PER_COST + MARGIN * expectedMs, 1000 * ceiling);
  }

  /** Waits for `done`. Returns false if no answer comes for longer than the timeout for `awaitedCost()`. */
  waitFor(done: Promise<unknown>, awaitedCost: () => number, extraMs = 0): Promise<boolean> {
    this.#sinceAnswer.lap();
    return settlesBefore(done, () => this.#sinceAnswer.read() >= this.limitMs(awaitedCost()) + extraMs);
  }

  /** Describes the timeout and how to raise it. It quotes no measured time, so that reports are reproducible. */
  describe(): string {
    const { timeout, ceiling, caller } = this.#options;
    const max = ceiling === undefined ? "" : `, up to ${ceiling} s in all`;
    const growing = `${MIN_SECONDS} s, plus extra time for the request's size and the port's speed${max}`;
    const wait = timeout === undefined ? growing : `${timeout} s`;
    return `within ${wait}. If it is only slow, raise ${optionFor(caller, "timeout")}.`;
  }
}

/** Returns the highest cost among pending requests, which sets the timeout: a port may buffer earlier answers. */
export function maxCost(requests: readonly Request[]): number {
  return requests.reduce((max, request) => Math.max(max, costOf(request)), 0);
}
