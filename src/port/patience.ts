// How long to wait for an answer. Slowness is no fault, so the wait grows with the request and the port's speed.
import { type Caller, optionFor } from "./caller.ts";
import { Stopwatch, settlesBefore } from "./clock.ts";
import { costOf, type Request } from "./request.ts";

const LEAST_SECONDS = 10;
/** Allowed before anything is measured: ten times what a Python port needs for a message or a sample, and more. */
const MS_PER_COST = 0.05;
/** No request is more than this many times as large as one that went before, so each wait rests on a measured one. */
export const CLIMB = 4;
/** Room for a port whose time grows with the square of the size, and a quarter more. */
const MARGIN = 1.25 * CLIMB ** 2;

export class Patience {
  readonly #timeout?: number;
  readonly #caller: Caller;
  readonly #silence = new Stopwatch();
  #longestMs = 0;
  #totalMs = 0;
  #totalCost = 0;

  /** A `timeout`, in seconds, holds for every answer whatever its size. */
  constructor(timeout: number | undefined, caller: Caller) {
    this.#caller = caller;
    this.#timeout = timeout;
  }

  /**
   * Call on each answer. Leave the request out where the time since the last answer says nothing of the port's speed.
   */
  heard(request?: Request): void {
    const ms = this.#silence.lap();
    if (!request) return;
    this.#longestMs = Math.max(this.#longestMs, ms);
    this.#totalMs += ms;
    this.#totalCost += costOf(request);
  }

  /** Call on the first answer of a batch port's round. Beyond the start, the port may have done the whole round. */
  heardFirst(startMs: number): void {
    this.#longestMs = Math.max(this.#longestMs, this.#silence.lap() - startMs);
  }

  #limitMs(cost: number): number {
    if (this.#timeout !== undefined) return 1000 * this.#timeout;
    const expectedMs = Math.max(this.#longestMs, (cost * this.#totalMs) / Math.max(this.#totalCost, 1));
    return 1000 * LEAST_SECONDS + cost * MS_PER_COST + MARGIN * expectedMs;
  }

  /** Waits for `done`. Gives false where the port stays silent for longer than work of the awaited cost can take. */
  waitFor(done: Promise<unknown>, awaitedCost: () => number, extraMs = 0): Promise<boolean> {
    this.#silence.lap();
    return settlesBefore(done, () => this.#silence.read() >= this.#limitMs(awaitedCost()) + extraMs);
  }

  /** The wait, in words that do not depend on the clock, and how to make it longer. */
  describe(): string {
    const wait =
      this.#timeout === undefined
        ? `${LEAST_SECONDS} s and the extra time that its speed called for`
        : `${this.#timeout} s`;
    return `within ${wait}. If it is only slow, raise ${optionFor(this.#caller, "timeout")}.`;
  }
}

/** A port may hold one answer back while it works on the next, so the wait is that for the costliest request. */
export function greatestCost(requests: readonly Request[]): number {
  return requests.reduce((most, request) => Math.max(most, costOf(request)), 0);
}
