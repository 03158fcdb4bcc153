// How long to wait for an answer. Slowness is no fault, so the wait grows with the request and the port's speed.
import { type Caller, optionFor } from "./caller.ts";
import { Stopwatch, settlesBefore } from "./clock.ts";
import { costOf, type Request } from "./request.ts";

const LEAST_SECONDS = 10;
/** The time allowed for each message or sample. A plain Python port needs less than a tenth of it. */
const MS_PER_COST = 0.05;
/** A check sends no request that is more than this many times as large as the largest so far. */
export const MAX_SIZE_GROWTH = 4;
/**
 * The wait is this many times the port's time so far. If its time grows with the square of the size, the next request
 * takes CLIMB² times as long. A quarter is added to that for noise.
 */
const MARGIN = 1.25 * MAX_SIZE_GROWTH ** 2;

export interface Waits {
  /** Seconds for each answer, whatever its size. Without it, the wait grows. */
  readonly timeout?: number;
  /** Seconds at which a growing wait stops growing. */
  readonly ceiling?: number;
  readonly caller: Caller;
}

export class AdaptiveTimeout {
  readonly #waits: Waits;
  readonly #silence = new Stopwatch();
  #longestMs = 0;
  #totalMs = 0;
  #totalCost = 0;

  constructor(waits: Waits) {
    this.#waits = waits;
  }

  /** Notes how long the port took over one request. */
  noteTime(request: Request, ms: number): void {
    this.#longestMs = Math.max(this.#longestMs, ms);
    this.#totalMs += ms;
    this.#totalCost += costOf(request);
  }

  /** Call on each answer. If `request` is given, the time since the last answer counts as its time. */
  heard(request?: Request): void {
    const ms = this.#silence.lap();
    if (request) this.noteTime(request, ms);
  }

  /**
   * Call on the first answer of a batch port's round. Such a port may write all its answers at the end. So the wait for
   * the first, less the time to start, may be the time of the whole round.
   */
  heardFirst(startMs: number): void {
    this.#longestMs = Math.max(this.#longestMs, this.#silence.lap() - startMs);
  }

  /** How long work of this cost may take. */
  limitMs(cost: number): number {
    const { timeout, ceiling = Infinity } = this.#waits;
    if (timeout !== undefined) return 1000 * timeout;
    const expectedMs = Math.max(this.#longestMs, (cost * this.#totalMs) / Math.max(this.#totalCost, 1));
    return Math.min(1000 * LEAST_SECONDS + cost * MS_PER_COST + MARGIN * expectedMs, 1000 * ceiling);
  }

  /** Waits for `done`. Gives false if the port stays silent for longer than the limit for the work that it owes. */
  waitFor(done: Promise<unknown>, awaitedCost: () => number, extraMs = 0): Promise<boolean> {
    this.#silence.lap();
    return settlesBefore(done, () => this.#silence.read() >= this.limitMs(awaitedCost()) + extraMs);
  }

  /** The wait in words, and how to make it longer. It names no measured time, so that a report repeats. */
  describe(): string {
    const { timeout, ceiling, caller } = this.#waits;
    const most = ceiling === undefined ? "" : `, up to ${ceiling} s in all`;
    const growing = `${LEAST_SECONDS} s, plus extra time for the request's size and the port's speed${most}`;
    const wait = timeout === undefined ? growing : `${timeout} s`;
    return `within ${wait}. If it is only slow, raise ${optionFor(caller, "timeout")}.`;
  }
}

/** A port may hold one answer back while it works on the next, so the wait is that for the costliest request. */
export function greatestCost(requests: readonly Request[]): number {
  return requests.reduce((most, request) => Math.max(most, costOf(request)), 0);
}
