// Clocks and timers. They use Node's `performance` and `scheduler` imports, which a test's fake timers do not replace.
import { performance } from "node:perf_hooks";
import { scheduler } from "node:timers/promises";

const TICK_MS = 20;
/** The most time counted between two readings. A longer gap means that holcheck itself was paused or busy. */
const MAX_GAP_MS = 2 * TICK_MS;

export function nowMs(): number {
  return performance.now();
}

/** Lets the event loop take a turn. */
export function nextTurn(): Promise<void> {
  return scheduler.yield();
}

/** Measures elapsed time, except time in which holcheck was paused. It must be read at least once every TICK_MS. */
export class Stopwatch {
  #lastReading = nowMs();
  #ms = 0;

  read(): number {
    const now = nowMs();
    this.#ms += Math.min(now - this.#lastReading, MAX_GAP_MS);
    this.#lastReading = now;
    return this.#ms;
  }

  /** Returns the elapsed time, and resets it to 0. */
  lap(): number {
    const ms = this.read();
    this.#ms = 0;
    return ms;
  }
}

/** Returns true once `promise` settles, or false once `isOverdue` returns true. It polls every TICK_MS. */
export async function settlesBefore(promise: Promise<unknown>, isOverdue: () => boolean): Promise<boolean> {
  let settled = false;
  let wake = (): void => {};
  const onSettled = (): void => {
    settled = true;
    wake();
  };
  promise.then(onSettled, onSettled);
  do {
    await new Promise<void>((resolve) => {
      wake = resolve;
      scheduler.wait(TICK_MS).then(resolve);
    });
  } while (!settled && !isOverdue());
  return settled;
}

export function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  const stopwatch = new Stopwatch();
  return settlesBefore(promise, () => stopwatch.read() >= ms);
}
