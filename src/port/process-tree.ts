// Kills a process and all its descendants, even if holcheck itself is killed first.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { onExit } from "signal-exit";

export const IS_WINDOWS = process.platform === "win32";

/** Kills `child` and its descendants. It is synchronous, since it also runs in holcheck's exit handler. */
export function killTree(child: ChildProcess): void {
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

/**
 * Arranges for the process tree to be killed when holcheck exits. Returns a function that cancels this.
 *
 * Exit handlers are not enough: worker threads get no signals, and SIGKILL cannot be caught. So a watchdog shell reads
 * a pipe from holcheck, and kills the tree when the pipe closes. On Windows, Ctrl-C reaches the port by itself.
 */
export function killTreeOnExit(child: ChildProcess): () => void {
  if (IS_WINDOWS || child.pid === undefined) return onExit(() => killTree(child));
  const script = `read line; kill -s KILL -- -${child.pid}`;
  const watchdog = spawn("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "ignore"], detached: true });
  // If there is no shell, go on without the watchdog. The port still sees its stdin close.
  watchdog.on("error", () => {}).unref();
  return () => watchdog.kill("SIGKILL");
}
