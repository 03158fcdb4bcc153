import { closeSync, fstatSync, mkdirSync, openSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { UsageError } from "../usage-error.ts";

/** Runs a file operation, and turns any error into a one-line `UsageError` about `subject`. */
export function tryWriting<T>(subject: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new UsageError(`${subject} cannot be written: ${(error as Error).message}`);
  }
}

export interface Output {
  /** True for a pipe, a device, stdout or stderr. Writing to one appends, and cannot replace earlier text. */
  readonly isStream: boolean;
  write(text: string): void;
}

function prepareOutput(path: string): Output {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  const fd = [1, 2].find((descriptor) => {
    const { dev, ino } = fstatSync(descriptor, { bigint: true });
    return dev === stats?.dev && ino === stats.ino;
  });
  if (fd) return { isStream: true, write: (text) => void (fd === 1 ? process.stdout : process.stderr).write(text) };
  const isStream = stats !== undefined && !stats.isFile() && !stats.isDirectory();
  if (!isStream) {
    // Opening the file is the only sure test that it is writable. If that creates the file, remove it again.
    mkdirSync(dirname(path), { recursive: true });
    closeSync(openSync(path, "a"));
    if (!stats) rmSync(realpathSync(path));
  }
  return { isStream, write: (text) => writeFileSync(path, text) };
}

/**
 * Checks that `path` is writable, without changing the file, and creates any missing folders. `write` overwrites the
 * file in place, so it keeps its owner, mode and links. `option` is the option's name, for error messages.
 */
export function openOutput(option: string, path: string): Output {
  const subject = `${option} ${path}`;
  const { isStream, write } = tryWriting(subject, () => prepareOutput(path));
  return { isStream, write: (text) => tryWriting(subject, () => write(text)) };
}
