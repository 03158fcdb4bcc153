// The line protocol with one process: requests go ahead, and answers are matched to them in order.
import { AnswerReader, readAnswer } from "./answer.ts";
import { type Child, type Command, describeEnding, type Ending, settlesWithin, start } from "./child.ts";
import { type Connection, PortError } from "./connection.ts";
import { formatRequest, type Request } from "./request.ts";
import { excerpt, Tail } from "./text.ts";

export interface Limits {
  /** For each answer, from the one before it. */
  answerMs: number;
  /** For the exit, from the end of the input. */
  exitMs: number;
}

interface Pending {
  readonly request: Request;
  resolve(answer: Float64Array): void;
  reject(error: unknown): void;
}

const NOT_EXITING =
  "The port did not exit at the end of its input, and was killed. A coverage tool in it had no chance to write.";
/** What a port that is known not to exit gets, to finish any surplus answer. */
const SHORT_EXIT_MS = 100;

export class Conversation implements Connection {
  readonly stderr = new Tail();
  readonly reader = new AnswerReader((line) => this.#onAnswer(line));
  /** Set once the process is gone. */
  ending?: Ending;
  readonly #child: Child;
  readonly #limits: Limits;
  readonly #pending: Pending[] = [];
  readonly #unsent: Request[] = [];
  readonly #ended: Promise<void>;
  readonly #answered: Request[] = [];
  #timer?: NodeJS.Timeout;
  #fatal?: PortError;

  constructor(command: Command, limits: Limits) {
    this.#limits = limits;
    this.#child = start(command);
    this.#child.process.stdout.on("data", (text: string) => this.reader.push(text));
    this.#child.process.stderr.on("data", (text: string) => this.stderr.add(text));
    this.#child.process.stdin.on("drain", () => this.#send());
    this.#ended = this.#child.ended.then((ending) => {
      // After a crash, a last line with no newline is only part of an answer.
      if (ending.status === 0) this.reader.endLine();
      this.ending = ending;
      this.#onExit();
    });
  }

  readonly ask = (request: Request): Promise<Float64Array> =>
    new Promise((resolve, reject) => {
      if (this.#fatal) return reject(this.#aftermath());
      this.#pending.push({ request, resolve, reject });
      if (this.ending) return this.#onExit();
      if (this.#pending.length === 1) this.#watch();
      this.#unsent.push(request);
      this.#send();
    });

  endInput(): void {
    this.#child.process.stdin.end();
  }

  async kill(): Promise<void> {
    this.#child.kill();
    await this.#ended;
  }

  async close(): Promise<string | undefined> {
    this.endInput();
    const exited = await settlesWithin(this.#ended, this.#limits.exitMs);
    if (!exited) this.#limits.exitMs = SHORT_EXIT_MS;
    await this.kill();
    if (this.#fatal?.trouble === "surplus") throw this.#fatal;
    if (this.#fatal || !this.ending || this.ending.status === 0) return undefined;
    return exited ? `At the end of its input the port ${describeEnding(this.ending)}.` : NOT_EXITING;
  }

  /** Writes no faster than the port reads, so that it works on one long line while the next is being formatted. */
  #send(): void {
    const { stdin } = this.#child.process;
    while (this.#unsent.length > 0 && !stdin.writableNeedDrain)
      stdin.write(`${formatRequest(this.#unsent.shift() as Request)}\n`);
  }

  #watch(): void {
    clearTimeout(this.#timer);
    if (this.#pending.length === 0) return;
    const { answerMs } = this.#limits;
    const timer = setTimeout(() => {
      // The checker may have been busy itself, so the pipe gets one more look.
      setImmediate(() => this.#timer === timer && this.#onHang(answerMs));
    }, answerMs);
    this.#timer = timer;
  }

  #onAnswer(line: string): void {
    if (this.#fatal) return;
    const head = this.#pending.shift();
    if (!head) {
      const message =
        "The port gave more answers than it got requests. Write one line for each request, and send logs to stderr: " +
        "any line that starts with `ok`, `error` or `unsupported` counts as an answer. " +
        "A line buffer that cuts a long request in two has the same effect.";
      this.#fail(new PortError("surplus", message, { output: excerpt(line) }));
      return;
    }
    if (this.#answered.length < 2) this.#answered.push(head.request);
    this.#watch();
    try {
      head.resolve(readAnswer(line, head.request));
    } catch (error) {
      head.reject(error);
    }
  }

  #onHang(ms: number): void {
    if (this.#pending.length === 0) return;
    const message =
      `The port gave no answer within ${ms / 1000} s. It may loop forever, skip this answer, or not flush it. ` +
      "If it is only slow, raise --timeout.";
    this.#fail(new PortError("hang", message, { request: this.#pending[0].request, output: `${this.stderr}` }));
  }

  #onExit(): void {
    if (this.#pending.length === 0 || !this.ending) return;
    const calm = this.ending.status === 0;
    const cure = calm ? " It must read requests, of any length, until the end of its input." : "";
    const { request } = this.#pending[0];
    // A port that serves one request and leaves would answer this one, were it the first.
    const before = calm && this.#answered.length === 1 ? this.#answered : [];
    const message = `The port ${describeEnding(this.ending)} instead of answering.${cure}`;
    this.#fail(new PortError("crash", message, { request, before, output: `${this.stderr}` }));
  }

  #aftermath(): PortError {
    return this.#fatal?.trouble === "surplus" ? this.#fatal : new PortError("dropped", "The port is gone.");
  }

  #fail(error: PortError): void {
    this.#fatal = error;
    clearTimeout(this.#timer);
    this.#child.kill();
    for (const [i, { reject }] of this.#pending.splice(0).entries()) reject(i === 0 ? error : this.#aftermath());
  }
}
