// Time as the checker counts it. These are Node's own clock and scheduler, which a test's fake timers leave alone.
import { performance } from "node:perf_hooks";
import { scheduler } from "node:timers/promises";

const TICK_MS = 20;
/** A longer gap between two readings means that this process was paused or busy, and could not have heard the port. */
const LONGEST_GAP_MS = 2 * TICK_MS;

export function nowMs(): number {
  return performance.now();
}

/** Lets the event loop take a turn. */
export function nextTurn(): Promise<void> {
  return scheduler.yield();
}

/** Counts the time in which this process was listening. It must be read at least once a tick. */
export class Stopwatch {
  #lastReading = nowMs();
  #ms = 0;

  read(): number {
    const now = nowMs();
    this.#ms += Math.min(now - this.#lastReading, LONGEST_GAP_MS);
    this.#lastReading = now;
    return this.#ms;
  }

  /** Gives the time so far, and starts again from 0. */
  lap(): number {
    const ms = this.read();
    this.#ms = 0;
    return ms;
  }
}

/** Whether a promise settles before `isOverdue`, which is asked once a tick, says to give up. */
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
