// What a function threw, as text.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { inspect, types } from "node:util";
import { excerpt, Tail } from "./text.ts";

const HERE = [new URL(".", import.meta.url).href, dirname(fileURLToPath(import.meta.url))];

/** The frames of the port's own code: those above the place where holcheck called it. */
function ownFrames({ stack }: Error): string[] {
  const frames = String(stack)
    .split("\n")
    .filter((line) => /^\s+at /.test(line));
  const call = frames.findIndex((frame) => HERE.some((folder) => frame.includes(folder)));
  return call < 0 ? frames : frames.slice(0, call);
}

/** Anything may be thrown, even a thing that throws in its turn when it is read. */
export function describeThrown(thrown: unknown): string {
  try {
    if (!types.isNativeError(thrown)) return excerpt(inspect(thrown));
    const lines = [`${thrown.name}: ${thrown.message}`, ...ownFrames(thrown)];
    return new Tail().add(lines.join("\n")).toString();
  } catch {
    return "a value that cannot be read";
  }
}
