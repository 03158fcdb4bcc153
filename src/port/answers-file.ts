// The file that a batch port writes its answers to.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { PortError } from "./connection.ts";
import { maxAnswerLength, type Request } from "./request.ts";

/** Room for each number of the answers, and then for what else a port may log there. */
const ROOM = { number: 50, chatter: 16_000_000 };

export class AnswersFile {
  readonly #path: string;
  readonly #mostBytes: number;
  readonly #buffer = Buffer.allocUnsafe(1 << 20);
  readonly #decoder = new TextDecoder();
  #position = 0;

  constructor(path: string, requests: readonly Request[]) {
    this.#path = path;
    const numbers = requests.reduce((sum, request) => sum + 1 + maxAnswerLength(request), 0);
    this.#mostBytes = ROOM.chatter + numbers * ROOM.number;
  }

  /**
   * Gives up to a megabyte of what has been added, so that timeouts and signals get their turn. The file need not
   * exist yet. Throws a `PortError` where it can hold no answers.
   */
  readMore(): string {
    const stats = statSync(this.#path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) {
      throw new PortError("broken", "The port made the path in HOLCHECK_ANSWERS something other than a plain file.");
    }
    if (!stats || stats.size <= this.#position) return "";
    if (stats.size > this.#mostBytes) {
      throw new PortError("broken", "The port wrote far more to the file in HOLCHECK_ANSWERS than its answers need.");
    }
    let file: number;
    try {
      file = openSync(this.#path, "r");
    } catch {
      // On Windows the port may hold it for itself.
      return "";
    }
    const length = readSync(file, this.#buffer, 0, this.#buffer.length, this.#position);
    closeSync(file);
    this.#position += length;
    return this.#decoder.decode(this.#buffer.subarray(0, length), { stream: true });
  }
}
