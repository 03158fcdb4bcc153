// Reads and replaces the file that `record` writes to. No other kind of file is ever overwritten, and the write is
// atomic.
import { closeSync, openSync, statSync, writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { formatRecording, type Recording, readRecording } from "../check/plan/recording.ts";
import { UsageError } from "../usage-error.ts";

/** Returns undefined if the file is missing or empty. Throws a `UsageError` if it is anything but a recording. */
export function readEarlierRecording(path: string): Recording | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) throw new UsageError(`${path} is not a plain file. Give the recording another name.`);
  return stats?.size ? readRecording(path, "is in the way, and was left as it is") : undefined;
}

/** Writes a line at a time, since the whole text of a large recording would take over 100 MB to build. */
function writeLines(path: string, lines: Iterable<string>): void {
  const descriptor = openSync(path, "w");
  try {
    for (const line of lines) writeFileSync(descriptor, line);
  } finally {
    closeSync(descriptor);
  }
}

/** Returns the number of bytes written. */
export function writeRecording(path: string, recording: Recording): number {
  // write-file-atomic does not notice a short write on a full disk. So let it make an empty temporary file, and fill
  // that with writeFileSync, which throws in that case.
  writeFileAtomic.sync(path, "", { tmpfileCreated: (temporary) => writeLines(temporary, formatRecording(recording)) });
  return statSync(path).size;
}
