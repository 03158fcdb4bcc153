// The line protocol with one process: requests go ahead, and answers are matched to them in order.
import { AnswerReader, readReply, surplus } from "./answer.ts";
import { type Child, describeEnding, type Ending, faultAtExit, start, troubleOf } from "./child.ts";
import { settlesWithin } from "./clock.ts";
import type { Command } from "./command.ts";
import { type Connection, PortError, type Reply } from "./connection.ts";
import { formatRequest, type Request } from "./request.ts";
import { type AdaptiveTimeout, greatestCost } from "./timeout.ts";

/** A leak check runs as the port exits, and on a busy arm64 machine it takes more than 5 s. */
const EXIT_MS = 30_000;

interface Awaited {
  readonly request: Request;
  readonly onReply: (reply: Reply) => void;
}

export class Conversation implements Connection {
  readonly reader = new AnswerReader((line) => this.#onAnswer(line));
  readonly child: Child;
  /** Set once the process is gone. */
  ending?: Ending;
  readonly #timer: AdaptiveTimeout;
  readonly #ended: Promise<void>;
  readonly #awaited: Awaited[] = [];
  readonly #unsent: Request[] = [];
  /** The first two requests that it answered. */
  readonly #answered: Request[] = [];
  #onLastAnswer = (): void => {};
  #surplus?: PortError;

  constructor(command: Command, timer: AdaptiveTimeout) {
    this.#timer = timer;
    this.child = start(command, { onStdout: (text) => this.reader.push(text) });
    this.child.stdin?.on("drain", () => this.#write());
    this.#ended = this.child.ended.then((ending) => {
      // After a crash, a last line with no newline is only part of an answer.
      if (ending.status === 0) this.reader.endLine();
      this.ending = ending;
      this.#onLastAnswer();
    });
  }

  /** Whether the system has taken all that was sent. Beyond a pipe-full, that means that the port has read some. */
  get isAllSent(): boolean {
    return this.#unsent.length === 0 && this.child.stdin?.writableLength === 0;
  }

  /** Sends requests with no time limit. Settles once all so far are answered, or the process is gone. */
  send(requests: readonly Request[], onReply: (reply: Reply) => void): Promise<void> {
    for (const request of requests) {
      this.#awaited.push({ request, onReply });
      this.#unsent.push(request);
    }
    this.#write();
    return new Promise((resolve) => {
      this.#onLastAnswer = resolve;
      if (this.ending || this.#awaited.length === 0) resolve();
    });
  }

  async exchange(requests: readonly Request[], onReply: (reply: Reply) => void): Promise<PortError | undefined> {
    const answered = this.send(requests, onReply);
    const inTime = await this.#timer.waitFor(answered, () => greatestCost(this.#awaited.map(({ request }) => request)));
    if (this.#surplus || this.#awaited.length === 0) return this.#surplus;
    const [{ request }] = this.#awaited;
    const details = { request, output: `${this.reader.unanswered}\n${this.child.stderr}`.trim() };
    if (inTime && this.ending) {
      const isCalm = this.ending.status === 0;
      const cure = isCalm ? " It must read requests, of any length, until the end of its input." : "";
      // A port that serves one request and leaves would answer this one, were it the first.
      const before = isCalm && this.#answered.length === 1 ? this.#answered : [];
      const message = `The port ${describeEnding(this.ending)} instead of answering.${cure}`;
      return new PortError(troubleOf(this.ending), message, { ...details, before });
    }
    await this.kill();
    return new PortError("hang", `The port gave no answer ${this.#timer.describe()}`, details);
  }

  endInput(): void {
    this.#unsent.length = 0;
    this.child.stdin?.end();
  }

  async kill(): Promise<void> {
    // What it still says is of no interest, and must not be taken for a reply.
    this.reader.stop();
    this.child.kill();
    await this.#ended;
  }

  async close(): Promise<PortError | undefined> {
    this.endInput();
    const exited = await settlesWithin(this.#ended, EXIT_MS);
    await this.kill();
    if (this.#surplus) throw this.#surplus;
    return faultAtExit(exited ? this.ending : undefined, `${this.child.stderr}`);
  }

  /** Writes no faster than the port reads, so that it works on one long line while the next is being formatted. */
  #write(): void {
    const { stdin } = this.child;
    // Short lines go many at a time, which saves both sides a system call for each.
    stdin?.cork();
    while (stdin && this.#unsent.length > 0 && !stdin.writableNeedDrain) {
      stdin.write(`${formatRequest(this.#unsent.shift() as Request)}\n`);
    }
    stdin?.uncork();
  }

  #onAnswer(line: string): void {
    const awaited = this.#awaited.shift();
    if (!awaited) {
      this.#surplus ??= surplus(line);
      this.reader.stop();
      this.child.kill();
      return;
    }
    // The time of the first answer is that of the start.
    this.#timer.heard(this.#answered.length > 0 ? awaited.request : undefined);
    if (this.#answered.length < 2) this.#answered.push(awaited.request);
    awaited.onReply(readReply(line, awaited.request));
    if (this.#awaited.length === 0) this.#onLastAnswer();
  }
}
