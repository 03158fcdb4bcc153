import { closeSync, existsSync, lstatSync, mkdirSync, openSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";

/** Runs a step on the file system. Its failure is the caller's mistake, and is told in one line. */
export function onDisk<T>(subject: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new RangeError(`${subject} cannot be written: ${(error as Error).message}`);
  }
}

/**
 * Whether a path leads to a device or a pipe, such as /dev/stdout. That can be written to, but must never be replaced.
 */
export function isStream(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats !== undefined && !stats.isFile() && !stats.isDirectory();
}

/** Replaces a file whole, so that no reader sees half of it. A symbolic link stays, and its target is replaced. */
export function replaceFile(option: string, path: string, text: string): void {
  onDisk(`${option} ${path}`, () => {
    if (isStream(path)) return writeFileSync(path, text);
    // This makes the target of a link that leads nowhere yet, and refuses a file that is read-only.
    closeSync(openSync(path, "a"));
    writeFileAtomic.sync(path, text);
  });
}

/** Makes sure that a file can be written, without changing it. Missing folders are made. */
export function requireWritable(option: string, path: string): void {
  onDisk(`${option} ${path}`, () => {
    if (isStream(path)) return;
    const existed = lstatSync(path, { throwIfNoEntry: false }) !== undefined;
    mkdirSync(dirname(path), { recursive: true });
    closeSync(openSync(path, "a"));
    if (!existed) rmSync(path);
  });
}
