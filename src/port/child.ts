// Starts a child process that can be killed together with its descendants.
import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import spawn from "cross-spawn";
import { settlesWithin } from "./clock.ts";
import type { Command } from "./command.ts";
import { PortError } from "./connection.ts";
import { whyNoStart } from "./no-start.ts";
import { IS_WINDOWS, killTree, killTreeOnExit } from "./process-tree.ts";
import { Tail } from "./text.ts";

/** How a process ended. */
export interface Ending {
  readonly status: number | null;
  readonly signal: string | null;
  /** Set if the process could not be spawned. */
  readonly failure?: NodeJS.ErrnoException;
}

export interface Child {
  readonly stdin: ChildProcess["stdin"];
  readonly stderr: Tail;
  /** Resolves once the process has exited and its output has been read. */
  readonly ended: Promise<Ending>;
  kill(): void;
}

interface SpawnOptions {
  readonly onStdout: (text: string) => void;
  /** A file descriptor to use as stdin, in place of a pipe. */
  readonly input?: number;
  readonly env?: Record<string, string>;
}

/**
 * How long to keep reading output after the exit. Only a daemon that left the process group keeps the pipes open
 * longer.
 */
const DRAIN_MS = 1000;
/**
 * Signals that a user or the system sends to end a process. `statuses` are those with which a shell that wraps the port
 * reports SIGKILL and SIGTERM: 128 + the signal's number.
 */
const EXTERNAL_KILL = { signals: ["SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"], statuses: [137, 143] };

/** Unsets the variables with which npx ran holcheck. An npx in the port's command would otherwise inherit them. */
const NPX_SETTINGS = { npm_config_package: undefined, npm_config_call: undefined };

/** Spawns the command. Throws a `PortError` if `spawn` fails synchronously. Later failures come in `Ending.failure`. */
export function startChild(target: Command, { onStdout, input, env }: SpawnOptions): Child {
  const [program, ...args] = target.command;
  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd: target.cwd,
      env: { ...process.env, ...NPX_SETTINGS, ...env },
      stdio: [input ?? "pipe", "pipe", "pipe"],
      // A detached child leads a process group, so one signal kills its children too. On Windows it would open a
      // window.
      detached: !IS_WINDOWS,
    });
  } catch (error) {
    throw new PortError("broken", whyNoStart(error as NodeJS.ErrnoException, target));
  }
  let isGone = false;
  const kill = (): void => {
    if (isGone) return;
    // The caller will wait for the exit, so the child must keep the event loop alive again.
    child.ref();
    killTree(child);
  };
  const cancelKillOnExit = killTreeOnExit(child);
  // An idle port must not keep the event loop alive. While an answer is awaited, the timeout's timer does that.
  for (const handle of [child, ...child.stdio]) (handle as Socket | null)?.unref();
  const stderr = new Tail();
  // Ignore EPIPE from a port that has died. Its exit status is reported instead.
  child.stdin?.on("error", () => {});
  child.stdout?.setEncoding("utf8").on("data", onStdout);
  child.stderr?.setEncoding("utf8").on("data", (text: string) => stderr.add(text));

  const closed = new Promise((resolve) => child.once("close", resolve));
  const exited = new Promise<Ending>((resolve) => {
    child.once("exit", (status, signal) => resolve({ status, signal }));
    child.on("error", (failure) => resolve({ status: null, signal: null, failure }));
  });
  const ended = exited.then(async (ending) => {
    kill();
    isGone = true;
    cancelKillOnExit();
    await settlesWithin(closed, DRAIN_MS);
    for (const stream of child.stdio) stream?.destroy();
    return ending;
  });
  return { stdin: child.stdin, stderr, ended, kill };
}

export function describeEnding({ status, signal }: Ending): string {
  return signal ? `was killed by ${signal}` : `exited with status ${status}`;
}

/** Classifies an unexpected exit: `killed` from outside, or the port's own `crash`. */
export function classifyExit({ status, signal }: Ending): "killed" | "crash" {
  const wasKilled = EXTERNAL_KILL.signals.includes(signal ?? "") || EXTERNAL_KILL.statuses.includes(status ?? 0);
  return wasKilled ? "killed" : "crash";
}

/** Returns an error if a port exited badly after its last answer. `ending` is undefined if it had to be killed. */
export function findExitFault(ending: Ending | undefined, output: string): PortError | undefined {
  if (ending?.status === 0) return undefined;
  if (!ending) {
    const message =
      "The port did not exit at the end of its input, and was killed. No leak check or coverage tool in it got to finish.";
    return new PortError("hang", message);
  }
  return new PortError(classifyExit(ending), `After its last answer the port ${describeEnding(ending)}.`, { output });
}
