// Reads the file that a port writes its answers to under --batch, while the port is still writing it.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { PortError } from "./connection.ts";
import { maxAnswerLength, type Request } from "./request.ts";

/** The file's size limit in bytes: this much for each number in the answers, plus this much for log output. */
const BYTES_ALLOWED = { number: 50, chatter: 16_000_000 };

export class AnswersFile {
  readonly #path: string;
  readonly #maxBytes: number;
  readonly #buffer = Buffer.allocUnsafe(1 << 20);
  readonly #decoder = new TextDecoder();
  #position = 0;

  constructor(path: string, requests: readonly Request[]) {
    this.#path = path;
    const numbers = requests.reduce((sum, request) => sum + 1 + maxAnswerLength(request), 0);
    this.#maxBytes = BYTES_ALLOWED.chatter + numbers * BYTES_ALLOWED.number;
  }

  /**
   * Returns the next unread text, or "" if there is none or the file does not exist yet. It reads at most a megabyte,
   * so as not to block timers and signals. Throws a `PortError` if the path is not a plain file, or is far too large.
   */
  readMore(): string {
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) {
      throw new PortError("broken", "The port made the path in HOLCHECK_ANSWERS something other than a plain file.");
    }
    if (!stats || stats.size <= this.#position) return "";
    if (stats.size > this.#maxBytes) {
      throw new PortError("broken", "The port wrote far more to the file in HOLCHECK_ANSWERS than its answers need.");
    }
    let file: number;
    try {
      file = openSync(this.#path, "r");
    } catch {
      // On Windows the port may have the file locked.
      return "";
    }
    const length = readSync(file, this.#buffer, 0, this.#buffer.length, this.#position);
    closeSync(file);
    this.#position += length;
    return this.#decoder.decode(this.#buffer.subarray(0, length), { stream: true });
  }
}
