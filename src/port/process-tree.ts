// Ending a process along with all that it started, even where holcheck itself is ended first.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { onExit } from "signal-exit";

export const IS_WINDOWS = process.platform === "win32";

/** This must not wait for the event loop, since it also runs as holcheck itself exits. */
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
 * Sees to it that the tree ends when holcheck does. Gives the function that calls this off.
 *
 * A worker thread is told of no signal, and nor is a process that gets SIGKILL. So a shell waits on a pipe from us,
 * which closes however we end. On Windows, Ctrl-C reaches the port by itself.
 */
export function tieToOurLife(child: ChildProcess): () => void {
  if (IS_WINDOWS || child.pid === undefined) return onExit(() => killTree(child));
  const script = `read line; kill -s KILL -- -${child.pid}`;
  const watcher = spawn("/bin/sh", ["-c", script], { stdio: ["pipe", "ignore", "ignore"], detached: true });
  // Without a shell the check can still run, and the port still sees the end of its input.
  watcher.on("error", () => {}).unref();
  return () => watcher.kill("SIGKILL");
}
