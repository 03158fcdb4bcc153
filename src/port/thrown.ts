// Formats an exception thrown by a port's function.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect, types } from "node:util";
import { excerpt, Tail } from "./text.ts";

const HOLCHECK_FOLDERS = [new URL(".", import.meta.url).href, dirname(fileURLToPath(import.meta.url))];

/** Returns the stack frames of the port's own code: those above the point where holcheck called it. */
function findPortFrames({ stack }: Error): string[] {
  const frames = String(stack)
    .split("\n")
    .filter((line) => /^\s+at /.test(line));
  const call = frames.findIndex((frame) => HOLCHECK_FOLDERS.some((folder) => frame.includes(folder)));
  return call < 0 ? frames : frames.slice(0, call);
}

/** Never throws, even if the thrown value has a getter that does. */
export function describeThrown(thrown: unknown): string {
  try {
    if (!types.isNativeError(thrown)) return excerpt(inspect(thrown));
    const lines = [`${thrown.name}: ${thrown.message}`, ...findPortFrames(thrown)];
    return new Tail().add(lines.join("\n")).toString();
  } catch {
    return "a value that cannot be read";
  }
}
