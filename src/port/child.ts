// A process and all that it starts, as one thing that can be ended.
import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import spawn from "cross-spawn";
import { settlesWithin } from "./clock.ts";
import type { Command } from "./command.ts";
import { PortError } from "./connection.ts";
import { whyNoStart } from "./no-start.ts";
import { IS_WINDOWS, killTree, tieToOurLife } from "./process-tree.ts";
import { Tail } from "./text.ts";

export interface Ending {
  readonly status: number | null;
  readonly signal: string | null;
  /** Why it never started. */
  readonly failure?: NodeJS.ErrnoException;
}

export interface Child {
  readonly stdin: ChildProcess["stdin"];
  readonly stderr: Tail;
  /** Settles once it has exited and its output is read. */
  readonly ended: Promise<Ending>;
  kill(): void;
}

interface Wiring {
  readonly onStdout: (text: string) => void;
  /** An open file to read from, in place of a pipe. */
  readonly input?: number;
  readonly env?: Record<string, string>;
}

/** How long to read on after the exit. Only a daemon that left the process group holds the pipes longer. */
const DRAIN_MS = 1000;
/** What a person or a system sends to end a process. A shell in front of the port reports them as 128 + n. */
const FROM_OUTSIDE = { signals: ["SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"], statuses: [137, 143] };

/** How npx was told what to run. An npx in the port's command would take them for its own. */
const NPX_SETTINGS = { npm_config_package: undefined, npm_config_call: undefined };

/** Throws a `PortError` where the system refuses the command outright. */
export function start(target: Command, { onStdout, input, env }: Wiring): Child {
  const [program, ...args] = target.command;
  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd: target.cwd,
      env: { ...process.env, ...NPX_SETTINGS, ...env },
      stdio: [input ?? "pipe", "pipe", "pipe"],
      // Detached, it leads a process group, and one signal reaches its children too. On Windows it would get a window.
      detached: !IS_WINDOWS,
    });
  } catch (error) {
    throw new PortError("broken", whyNoStart(error as NodeJS.ErrnoException, target));
  }
  let isGone = false;
  const kill = (): void => {
    if (isGone) return;
    // Whoever kills it goes on to wait for its end.
    child.ref();
    killTree(child);
  };
  const untie = tieToOurLife(child);
  // An idle port must not keep holcheck's caller alive. Every wait for an answer has a timer that does.
  for (const handle of [child, ...child.stdio]) (handle as Socket | null)?.unref();
  const stderr = new Tail();
  // A port that dies closes its input. Its exit tells the story.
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
    untie();
    await settlesWithin(closed, DRAIN_MS);
    for (const stream of child.stdio) stream?.destroy();
    return ending;
  });
  return { stdin: child.stdin, stderr, ended, kill };
}

export function describeEnding({ status, signal }: Ending): string {
  return signal ? `was killed by ${signal}` : `exited with status ${status}`;
}

export function troubleOf({ status, signal }: Ending): "killed" | "crash" {
  return FROM_OUTSIDE.signals.includes(signal ?? "") || FROM_OUTSIDE.statuses.includes(status ?? 0)
    ? "killed"
    : "crash";
}

/**
 * What is wrong with how a port ended once it had given all its answers. It has no `ending` where it had to be killed.
 */
export function faultAtExit(ending: Ending | undefined, output: string): PortError | undefined {
  if (ending?.status === 0) return undefined;
  if (!ending) {
    const message =
      "The port did not exit at the end of its input, and was killed. No leak check or coverage tool in it got to finish.";
    return new PortError("hang", message);
  }
  return new PortError(troubleOf(ending), `After its last answer the port ${describeEnding(ending)}.`, { output });
}
