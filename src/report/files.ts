import {
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";

/** Runs a step on the file system. Its failure is the caller's mistake, and is told in one line. */
export function onDisk<T>(subject: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new RangeError(`${subject} cannot be written: ${(error as Error).message}`);
  }
}

export interface Output {
  /** A pipe, a device or our own stdout keeps all that it is sent, and must never be replaced. */
  readonly isStream: boolean;
  write(text: string): void;
}

/** No reader ever sees half of the text, and where the disk is full, the file stays as it was. */
function replaceWhole(path: string, text: string): void {
  // This makes the target of a link that leads nowhere yet, and refuses a file that is read-only.
  closeSync(openSync(path, "a"));
  const target = realpathSync(path);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, text, { mode: statSync(target).mode, flag: "wx", flush: true });
    renameSync(draft, target);
  } finally {
    rmSync(draft, { force: true });
  }
}

function outputAt(path: string): Output {
  const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
  const own = [1, 2].find((descriptor) => {
    const { dev, ino } = fstatSync(descriptor, { bigint: true });
    return dev === stats?.dev && ino === stats.ino;
  });
  if (own) return { isStream: true, write: (text) => void (own === 1 ? process.stdout : process.stderr).write(text) };
  if (stats && !stats.isFile() && !stats.isDirectory()) {
    return { isStream: true, write: (text) => writeFileSync(path, text) };
  }
  mkdirSync(dirname(path), { recursive: true });
  closeSync(openSync(path, "a"));
  if (!stats) rmSync(realpathSync(path));
  return { isStream: false, write: (text) => replaceWhole(path, text) };
}

/**
 * Makes sure that a path can be written, without changing it. Missing folders are made. A symbolic link stays, and its
 * target is written. `option` is what the path was given as.
 */
export function openOutput(option: string, path: string): Output {
  const subject = `${option} ${path}`;
  const { isStream, write } = onDisk(subject, () => outputAt(path));
  return { isStream, write: (text) => onDisk(subject, () => write(text)) };
}
