// Ends a synchronous call that runs for too long. No timer fires while it runs, but node:vm watches from another thread.
import { createContext, Script } from "node:vm";

export const INTERRUPTED = Symbol("interrupted");

const script = new Script("run()");
const context = createContext();
/** The longest timeout that node:vm takes. */
const MOST_MS = 2 ** 32 - 1;

/** Gives what `step` returns, or throws what it throws, unless it takes longer than `ms`. */
export function interruptAfter<T>(ms: number, step: () => T): T | typeof INTERRUPTED {
  // What the step throws is kept apart, so that it cannot pass for the timeout.
  let thrown: { value: unknown } | undefined;
  let result: T | typeof INTERRUPTED = INTERRUPTED;
  context.run = (): void => {
    try {
      result = step();
    } catch (value) {
      thrown = { value };
    }
  };
  try {
    script.runInContext(context, { timeout: Math.min(Math.ceil(ms), MOST_MS) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  }
  if (thrown) throw thrown.value;
  return result;
}
