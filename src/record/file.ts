// Reads and replaces the file that `record` writes to. No other kind of file is ever overwritten, and the write is
// atomic.
import { statSync, writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { formatRecording, type Recording, readRecording } from "../check/plan/recording.ts";
import { UsageError } from "../usage-error.ts";

/** Returns undefined if the file is missing or empty. Throws a `UsageError` if it is anything but a recording. */
export function readEarlierRecording(path: string): Recording | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new UsageError(`${path} is not a plain file. Give the recording another name.`);
  return stats?.size ? readRecording(path, "is in the way, and was left as it is") : undefined;
}

/** Returns the number of bytes written. */
export function writeRecording(path: string, recording: Recording): number {
  const text = formatRecording(recording);
  // write-file-atomic does not notice a short write on a full disk. So let it make an empty temporary file, and fill
  // that with writeFileSync, which throws in that case.
  writeFileAtomic.sync(path, "", { tmpfileCreated: (temporary) => writeFileSync(temporary, text) });
  return Buffer.byteLength(text);
}
