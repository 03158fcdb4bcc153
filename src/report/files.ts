import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

/** Runs a step on the file system. Its failure is the caller's mistake, and is told in one line. */
export function onDisk<T>(subject: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new RangeError(`${subject} cannot be written: ${(error as Error).message}`);
  }
}

/** Makes sure that a file can be written, without changing it. Gives the function that writes it. */
export function reserve(option: string, path: string): (text: string) => void {
  onDisk(`${option} ${path}`, () => {
    const existed = existsSync(path);
    mkdirSync(dirname(path), { recursive: true });
    closeSync(openSync(path, "a"));
    if (!existed) rmSync(path);
  });
  return (text) => onDisk(`${option} ${path}`, () => writeFileSync(path, text));
}
