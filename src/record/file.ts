// The file that `record` replaces. It must be a recording, and stays whole until the new one is.
import { statSync, writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { type FieldValues, readRecording } from "../check/plan/recording.ts";

/** The values of the recording that is there. Throws a `RangeError` where the path has anything else to lose. */
export function fieldsOfEarlier(path: string): FieldValues {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new RangeError(`${path} is not a plain file. Give the recording another name.`);
  return stats?.size ? readRecording(path, "is in the way, and was left as it is").fields : {};
}

export function replaceFile(path: string, text: string): void {
  // The library's own write overlooks one that a full disk cuts short. writeFileSync throws there.
  writeFileAtomic.sync(path, "", { tmpfileCreated: (temporary) => writeFileSync(temporary, text) });
}
