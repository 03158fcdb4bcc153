// A port that cannot hold a pipe. Each start gets a round of requests in a file, answers them all, and exits.
import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { AnswerReader, readReply, surplus } from "./answer.ts";
import { type Command, describeEnding, start, troubleOf } from "./child.ts";
import { nowMs, settlesBefore, settlesWithin } from "./clock.ts";
import { type Connection, type Port, PortError, type Reply } from "./connection.ts";
import { greetingFor, requireAllDigits, type Silence, whyNoFirstAnswer } from "./greeting.ts";
import { greatestCost, Patience } from "./patience.ts";
import type { ProcessSettings } from "./process.ts";
import { costOf, formatRequest, type Request } from "./request.ts";

/** What came of one start. */
interface RoundResult extends Silence {
  readonly lines: string[];
}

/** A later start may take this many times as long as the first. */
const START_MARGIN = 3;

/** Gives a function that reads what has been added to a file since the last call. The file need not exist yet. */
function follow(path: string, onText: (text: string) => void): () => void {
  const buffer = Buffer.allocUnsafe(1 << 20);
  const decoder = new TextDecoder();
  let position = 0;
  return () => {
    let file: number;
    try {
      file = openSync(path, "r");
    } catch {
      // It is not there yet, or on Windows the port holds it for itself.
      return;
    }
    for (let length = buffer.length; length === buffer.length; position += length) {
      length = readSync(file, buffer, 0, buffer.length, position);
      onText(decoder.decode(buffer.subarray(0, length), { stream: true }));
    }
    closeSync(file);
  };
}

export class BatchPort implements Port {
  readonly restarts = true;
  readonly isBatch = true;
  starts = 0;
  readonly #command: Command;
  readonly #settings: ProcessSettings;
  readonly #patience: Patience;
  /** How long the first start took. Set once the conversation is known to work. */
  #startMs?: number;

  constructor(command: Command, settings: ProcessSettings) {
    this.#command = command;
    this.#settings = settings;
    this.#patience = new Patience(settings.timeout);
  }

  async connect(): Promise<Connection> {
    if (this.#startMs === undefined) {
      const { functions } = this.#settings;
      const began = nowMs();
      const first = await this.#greet(greetingFor(functions));
      const startMs = nowMs() - began;
      await requireAllDigits(first, functions, (request) => this.#greet(request));
      this.#startMs = startMs;
    }
    let warning: string | undefined;
    return {
      exchange: async (requests, onReply) => {
        const round = await this.#run(requests);
        if (round.ending?.status !== 0) {
          warning = `After its last answer the port ${round.ending ? describeEnding(round.ending) : "did not exit"}.`;
        }
        return this.#handOn(round, requests, onReply);
      },
      close: async () => warning,
      kill: async () => {},
    };
  }

  async #greet(request: Request): Promise<Reply> {
    const round = await this.#run([request]);
    if (round.lines.length > 1) throw surplus(round.lines[1]);
    if (round.lines.length === 1) return readReply(round.lines[0], request);
    const ifLate =
      `The port gave no first answer within ${this.#settings.startupTimeout} s. It must read the file named by ` +
      "HOLCHECK_REQUESTS, write its answers and exit. If it is still building, build it first or raise --startup-timeout.";
    throw whyNoFirstAnswer(round, this.#command, request, ifLate);
  }

  #handOn(round: RoundResult, requests: readonly Request[], onReply: (reply: Reply) => void): PortError | undefined {
    const { lines, ending, chatter, stderr } = round;
    if (ending?.failure) return whyNoFirstAnswer(round, this.#command, requests[0], "");
    if (lines.length > requests.length) return surplus(lines[requests.length]);
    // A port that exits calmly with too few answers may have left out any of them, so none can be matched.
    const matched = ending?.status === 0 && lines.length < requests.length ? [] : lines;
    for (const [i, line] of matched.entries()) onReply(readReply(line, requests[i]));
    if (matched.length === requests.length) return undefined;
    const details = { request: requests[matched.length], output: `${chatter}\n${stderr}`.trim() };
    if (ending)
      return new PortError(troubleOf(ending), `The port ${describeEnding(ending)} instead of answering.`, details);
    const message = `The port gave no answer ${this.#patience.describe()}. It may loop forever. If it is only slow, raise --timeout.`;
    return new PortError("hang", message, details);
  }

  /** Runs one process in a folder of its own, which is removed whatever happens. */
  async #run(requests: readonly Request[]): Promise<RoundResult> {
    const folder = mkdtempSync(join(tmpdir(), "holcheck-"));
    const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    const forget = onExit(remove, { alwaysLast: true });
    try {
      return await this.#runIn(folder, requests);
    } finally {
      forget();
      remove();
    }
  }

  async #runIn(folder: string, requests: readonly Request[]): Promise<RoundResult> {
    const env = { HOLCHECK_REQUESTS: join(folder, "requests.txt"), HOLCHECK_ANSWERS: join(folder, "answers.txt") };
    writeFileSync(env.HOLCHECK_REQUESTS, requests.map((request) => `${formatRequest(request)}\n`).join(""));
    const [inFile, onStdout] = [0, 1].map(() => {
      const lines: string[] = [];
      const reader = new AnswerReader((line) => {
        // The time of the first answer is that of the start, or of the whole round.
        this.#patience.heard(lines.length > 0 ? requests[lines.length] : undefined);
        if (lines.push(line) > requests.length) reader.stop();
      });
      return { lines, reader };
    });
    const readFile = follow(env.HOLCHECK_ANSWERS, (text) => inFile.reader.push(text));
    const answers = (): string[] => (inFile.lines.length > 0 ? inFile : onStdout).lines;

    const input = openSync(env.HOLCHECK_REQUESTS, "r");
    try {
      this.starts++;
      const child = start(this.#command, { onStdout: (text) => onStdout.reader.push(text), input, env });
      const reading = settlesBefore(child.ended, () => {
        readFile();
        return false;
      });
      const hasExited = await this.#waitForExit(child.ended, requests, answers);
      child.kill();
      const ending = await child.ended;
      await reading;
      readFile();
      // After a crash, a last line with no newline is only part of an answer.
      if (ending.status === 0) for (const { reader } of [inFile, onStdout]) reader.endLine();
      const chatter = `${inFile.reader.unanswered}\n${onStdout.reader.unanswered}`.trim();
      return { lines: answers(), ending: hasExited ? ending : undefined, chatter, stderr: `${child.stderr}` };
    } finally {
      closeSync(input);
    }
  }

  #waitForExit(ended: Promise<unknown>, requests: readonly Request[], answers: () => string[]): Promise<boolean> {
    if (this.#startMs === undefined) return settlesWithin(ended, 1000 * this.#settings.startupTimeout);
    const wholeCost = requests.reduce((sum, request) => sum + costOf(request), 0);
    // Until an answer comes, the port may be keeping them all for the end.
    const awaitedCost = (): number =>
      answers().length === 0 ? wholeCost : greatestCost(requests.slice(answers().length));
    return this.#patience.waitFor(ended, awaitedCost, START_MARGIN * this.#startMs);
  }
}
