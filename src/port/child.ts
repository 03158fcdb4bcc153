// A process and all that it starts, as one thing that can be ended.
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { onExit } from "signal-exit";

export interface Command {
  /** The program and its arguments. No shell reads them. */
  readonly command: readonly string[];
  /** The folder to run it in. */
  readonly cwd?: string;
}

export interface Ending {
  readonly status: number | null;
  readonly signal: string | null;
  /** Why it never started. */
  readonly failure?: NodeJS.ErrnoException;
}

export interface Child {
  readonly process: ChildProcessWithoutNullStreams;
  /** Settles once it has exited and its output is read. */
  readonly ended: Promise<Ending>;
  kill(): void;
}

/** How long to read on after the exit. Only a daemon that left the process group holds the pipes longer. */
const DRAIN_MS = 1000;

/** Whether a promise settles in time. */
export async function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => {
    timer = setTimeout(resolve, ms, false);
  });
  const settled = (): boolean => true;
  return Promise.race([promise.then(settled, settled), late]).finally(() => clearTimeout(timer));
}

export function start({ command, cwd }: Command): Child {
  // Detached, it leads a process group, and one signal reaches its children too.
  const child = spawn(command[0], command.slice(1), { cwd, detached: true });
  let running = child.pid !== undefined;
  const kill = (): void => {
    try {
      if (running) process.kill(-Number(child.pid), "SIGKILL");
    } catch {
      // The group is already empty.
    }
  };
  const forget = onExit(kill);
  // A port that dies closes its input. Its exit tells the story.
  child.stdin.on("error", () => {});
  child.stdout.setEncoding("utf8");
  child.stderr.setEncoding("utf8");

  const closed = new Promise((resolve) => child.once("close", resolve));
  const exited = new Promise<Ending>((resolve) => {
    child.once("exit", (status, signal) => resolve({ status, signal }));
    child.once("error", (failure) => resolve({ status: null, signal: null, failure }));
  });
  const ended = exited.then(async (ending) => {
    kill();
    running = false;
    forget();
    await settlesWithin(closed, DRAIN_MS);
    child.stdout.destroy();
    child.stderr.destroy();
    return ending;
  });
  return { process: child, ended, kill };
}

export function describeEnding({ status, signal }: Ending): string {
  return signal ? `was killed by ${signal}` : `exited with status ${status}`;
}
