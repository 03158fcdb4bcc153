// A process and all that it starts, as one thing that can be ended.
import { type ChildProcess, spawnSync } from "node:child_process";
import spawn from "cross-spawn";
import { onExit } from "signal-exit";
import { settlesWithin } from "./clock.ts";
import { PortError } from "./connection.ts";
import { whyNoStart } from "./no-start.ts";
import { Tail } from "./text.ts";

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

const IS_WINDOWS = process.platform === "win32";
/** How long to read on after the exit. Only a daemon that left the process group holds the pipes longer. */
const DRAIN_MS = 1000;
/** What a person or a system sends to end a process. A shell in front of the port reports them as 128 + n. */
const FROM_OUTSIDE = { signals: ["SIGKILL", "SIGTERM", "SIGHUP", "SIGINT"], statuses: [137, 143] };

/** This must not wait for the event loop, since it also runs as holcheck itself exits. */
function killTree(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (IS_WINDOWS) {
    // Once the port has exited, Windows may have given its id to another process.
    if (child.exitCode === null) spawnSync("taskkill", ["/pid", String(child.pid), "/t", "/f"], { stdio: "ignore" });
    child.kill();
    return;
  }
  try {
    process.kill(-child.pid, "SIGKILL");
  } catch {
    // The group is already empty.
  }
}

/** Throws a `PortError` where the system refuses the command outright. */
export function start(target: Command, { onStdout, input, env }: Wiring): Child {
  const [program, ...args] = target.command;
  let child: ChildProcess;
  try {
    child = spawn(program, args, {
      cwd: target.cwd,
      env: { ...process.env, ...env },
      stdio: [input ?? "pipe", "pipe", "pipe"],
      // Detached, it leads a process group, and one signal reaches its children too. On Windows it would get a window.
      detached: !IS_WINDOWS,
    });
  } catch (error) {
    throw new PortError("broken", whyNoStart(error as NodeJS.ErrnoException, target));
  }
  let isGone = false;
  const kill = (): void => {
    if (!isGone) killTree(child);
  };
  const forget = onExit(kill);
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
    forget();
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
