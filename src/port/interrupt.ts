// Ends synchronous code that runs for too long. No timer fires while it runs, but node:vm watches from another thread.
// Each watch starts a thread, which costs more than most calls of a port. So one watch covers all the calls between two
// waits, and the code to be watched is a generator, which yields where an async function would await.
import { createContext, Script } from "node:vm";

/** Yields each promise that it waits for, and is resumed with its value. */
export type Steps<T> = Generator<unknown, T, unknown>;

const script = new Script("run()");
const context = createContext();
/** The longest timeout that node:vm takes. */
const MOST_MS = 2 ** 32 - 1;

/** Gives nothing where `run` takes longer than `ms`. */
function within<T>(ms: number, run: () => T): T | undefined {
  context.run = run;
  try {
    return script.runInContext(context, { timeout: Math.min(Math.ceil(ms), MOST_MS) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}

/**
 * Runs the steps to their end. Gives false where they were interrupted, for running past the limit between two waits.
 */
export async function finishesInTime(steps: Steps<void>, limitMs: () => number): Promise<boolean> {
  let step = within(limitMs(), () => steps.next());
  while (step && !step.done) {
    const resume = await Promise.resolve(step.value).then(
      (value) => () => steps.next(value),
      (error) => () => steps.throw(error),
    );
    step = within(limitMs(), resume);
  }
  return step !== undefined;
}
