import { closeSync, fstatSync, mkdirSync, openSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../usage-error.ts";

/** Runs a step on the file system. Its failure is the caller's mistake, and is told in one line. */
export function tryWriting<T>(subject: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new UsageError(`${subject} cannot be written: ${(error as Error).message}`);
  }
}

export interface Output {
  /** A pipe, a device or our own stdout keeps all that it is sent. */
  readonly isStream: boolean;
  write(text: string): void;
}

function outputAt(path: string): Output {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  const own = [1, 2].find((descriptor) => {
    const { dev, ino } = fstatSync(descriptor, { bigint: true });
    return dev === stats?.dev && ino === stats.ino;
  });
  if (own) return { isStream: true, write: (text) => void (own === 1 ? process.stdout : process.stderr).write(text) };
  const isStream = stats !== undefined && !stats.isFile() && !stats.isDirectory();
  if (!isStream) {
    // Only opening it shows that it can be written. A file that this makes is taken away again.
    mkdirSync(dirname(path), { recursive: true });
    closeSync(openSync(path, "a"));
    if (!stats) rmSync(realpathSync(path));
  }
  return { isStream, write: (text) => writeFileSync(path, text) };
}

/**
 * Makes sure that a path can be written, without changing it. Missing folders are made. The file is written in place,
 * so it keeps its owner, its mode and its links. `option` is what the path was given as.
 */
export function openOutput(option: string, path: string): Output {
  const subject = `${option} ${path}`;
  const { isStream, write } = tryWriting(subject, () => outputAt(path));
  return { isStream, write: (text) => tryWriting(subject, () => write(text)) };
}
