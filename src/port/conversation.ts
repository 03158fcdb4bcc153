// The line protocol with one process. Requests are pipelined, and answers are matched to them in order.
import { AnswerReader, readReply, surplusError } from "./answer.ts";
import { type Child, classifyExit, describeEnding, type Ending, findExitFault, startChild } from "./child.ts";
import { settlesWithin } from "./clock.ts";
import type { Command } from "./command.ts";
import { type Connection, PortError, type Reply } from "./connection.ts";
import { formatRequest, type Request } from "./request.ts";
import { type AdaptiveTimeout, maxCost } from "./timeout.ts";

/** How long a port may take to exit. A leak checker runs at exit, and takes over 5 s on a busy arm64 machine. */
const EXIT_TIMEOUT_MS = 30_000;

export class Conversation implements Connection {
  readonly reader = new AnswerReader((line) => this.#onAnswer(line));
  readonly child: Child;
  /** Set once the process is gone. */
  ending?: Ending;
  readonly #timer: AdaptiveTimeout;
  readonly #ended: Promise<void>;
  readonly #awaited: Request[] = [];
  readonly #unsent: Request[] = [];
  /** The first two requests that the process answered. That is enough to tell if it answered none, one or more. */
  readonly #answered: Request[] = [];
  #onReply = (_reply: Reply): void => {};
  #onLastAnswer = (): void => {};
  #surplus?: PortError;

  constructor(command: Command, timer: AdaptiveTimeout) {
    this.#timer = timer;
    this.child = startChild(command, { onStdout: (text) => this.reader.push(text) });
    this.child.stdin?.on("drain", () => this.#write());
    this.#ended = this.child.ended.then((ending) => {
      // After a crash, a last line with no newline is only part of an answer.
      if (ending.status === 0) this.reader.endLine();
      this.ending = ending;
      this.#onLastAnswer();
    });
  }

  /**
   * Whether every request has been written to the pipe. If the requests exceed the pipe's buffer, true also proves that
   * the port is reading.
   */
  get isAllSent(): boolean {
    return this.#unsent.length === 0 && this.child.stdin?.writableLength === 0;
  }

  /**
   * Sends requests with no timeout. Resolves once all pending requests are answered, or the process has exited.
   * `onReply` gets every reply from now on.
   */
  send(requests: readonly Request[], onReply: (reply: Reply) => void): Promise<void> {
    this.#onReply = onReply;
    for (const request of requests) {
      this.#awaited.push(request);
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
    const inTime = await this.#timer.waitFor(answered, () => maxCost(this.#awaited));
    if (this.#surplus || this.#awaited.length === 0) return this.#surplus;
    const details = { request: this.#awaited[0], output: `${this.reader.recentChatter}\n${this.child.stderr}`.trim() };
    if (inTime && this.ending) {
      const isCleanExit = this.ending.status === 0;
      const hint = isCleanExit ? " It must read requests, of any length, until the end of its input." : "";
      // It takes two requests to reproduce a port that exits after one answer, so report the first request as well.
      const before = isCleanExit && this.#answered.length === 1 ? this.#answered : [];
      const message = `The port ${describeEnding(this.ending)} instead of answering.${hint}`;
      return new PortError(classifyExit(this.ending), message, { ...details, before });
    }
    await this.kill();
    return new PortError("hang", `The port gave no answer ${this.#timer.describe()}`, details);
  }

  endInput(): void {
    this.#unsent.length = 0;
    this.child.stdin?.end();
  }

  async kill(): Promise<void> {
    // Stop reading first, so that later output is not mistaken for a reply.
    this.reader.stop();
    this.child.kill();
    await this.#ended;
  }

  async close(): Promise<PortError | undefined> {
    this.endInput();
    const exited = await settlesWithin(this.#ended, EXIT_TIMEOUT_MS);
    await this.kill();
    if (this.#surplus) throw this.#surplus;
    return findExitFault(exited ? this.ending : undefined, `${this.child.stderr}`);
  }

  /** Writes pending requests with backpressure, so that the port works on one long line while the next is formatted. */
  #write(): void {
    const { stdin } = this.child;
    // Corking batches short lines into one write, which saves system calls on both sides.
    stdin?.cork();
    while (stdin && this.#unsent.length > 0 && !stdin.writableNeedDrain) {
      stdin.write(`${formatRequest(this.#unsent.shift() as Request)}\n`);
    }
    stdin?.uncork();
  }

  #onAnswer(line: string): void {
    const request = this.#awaited.shift();
    if (!request) {
      this.#surplus ??= surplusError(line);
      this.reader.stop();
      this.child.kill();
      return;
    }
    // The first answer's time includes startup, so it does not count towards the port's speed.
    this.#timer.noteAnswer(this.#answered.length > 0 ? request : undefined);
    if (this.#answered.length < 2) this.#answered.push(request);
    this.#onReply(readReply(line, request));
    if (this.#awaited.length === 0) this.#onLastAnswer();
  }
}
