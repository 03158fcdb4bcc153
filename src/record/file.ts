// The file of a recording. Only a recording is ever replaced, and it stays whole until the new one is.
import { statSync, writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { formatRecording, type Recording, readRecording } from "../check/plan/recording.ts";
import { UsageError } from "../usage-error.ts";
import type { Values } from "./values.ts";

/** The values of the recording that is there. Throws a `UsageError` where the path has anything else to lose. */
export function earlierValues(path: string): Values {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new UsageError(`${path} is not a plain file. Give the recording another name.`);
  return stats?.size ? readRecording(path, "is in the way, and was left as it is") : { fields: {}, invalid: {} };
}

/** Gives the number of bytes. */
export function writeRecording(path: string, recording: Recording): number {
  const text = formatRecording(recording);
  // The library's own write overlooks one that a full disk cuts short. writeFileSync throws there.
  writeFileAtomic.sync(path, "", { tmpfileCreated: (temporary) => writeFileSync(temporary, text) });
  return Buffer.byteLength(text);
}
