// A timeout for synchronous code, such as a port's infinite loop. Timers cannot fire while it runs, but node:vm can
// interrupt it from a watchdog thread. Starting that thread costs more than most calls of a port, so one watchdog
// covers a whole synchronous stretch of calls. The calling code is a generator that yields in place of `await`, so that
// each stretch between two yields can be run inside node:vm.
import { createContext, Script } from "node:vm";

/** A coroutine: it yields each promise that it waits for, and is resumed with the promise's value. */
export type Steps<T> = Generator<unknown, T, unknown>;

const script = new Script("run()");
const context = createContext();
/** The longest timeout that node:vm takes. */
const MAX_TIMEOUT_MS = 2 ** 32 - 1;

/** Returns the result of `run`, or undefined if it was interrupted after `ms`. */
function runWithTimeout<T>(ms: number, run: () => T): T | undefined {
  context.run = run;
  try {
    return script.runInContext(context, { timeout: Math.min(Math.ceil(ms), MAX_TIMEOUT_MS) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}

/** Runs `steps` to the end. Returns false if it was interrupted for running over `limitMs()` between two yields. */
export async function finishesInTime(steps: Steps<void>, limitMs: () => number): Promise<boolean> {
  let step = runWithTimeout(limitMs(), () => steps.next());
  while (step && !step.done) {
    const resume = await Promise.resolve(step.value).then(
      (value) => () => steps.next(value),
      (error) => () => steps.throw(error),
    );
    step = runWithTimeout(limitMs(), resume);
  }
  return step !== undefined;
}
