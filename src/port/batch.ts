// A port that cannot hold a pipe. Each start gets a round of requests in a file, answers them all, and exits.
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { AnswerReader, readReply, surplus } from "./answer.ts";
import { AnswersFile } from "./answers-file.ts";
import { type Child, describeEnding, faultAtExit, start, troubleOf } from "./child.ts";
import { nowMs, settlesBefore, settlesWithin } from "./clock.ts";
import type { Command } from "./command.ts";
import { type Connection, type Port, PortError, type Reply } from "./connection.ts";
import { greetingFor, lateStart, requireAllDigits, type Silence, whyNoFirstAnswer } from "./greeting.ts";
import type { ProcessSettings } from "./process.ts";
import { costOf, formatRequest, type Request, sizeOf } from "./request.ts";
import { AdaptiveTimeout, greatestCost, MAX_SIZE_GROWTH } from "./timeout.ts";

/** What came of one start. */
interface RoundResult extends Silence {
  readonly lines: string[];
  /** The time from its start to its last answer. */
  readonly answeredMs: number;
}

/** A later start may take this many times as long as the first. */
const START_MARGIN = 3;
/** How long a port that is known not to exit may run on after its last answer. */
const LINGER_MS = 1000;
/** The work of a round that is sent before anything is known of the port's speed. */
const FIRST_WORK = 25_000;

/** Grows with the square of a large size, as the time of some ports does. */
function workOf(request: Request): number {
  return 10 + sizeOf(request) * (1 + sizeOf(request) / 20_000);
}

/** An engine prints its errors on stderr, and goes on. An adapter in it can say no more than `error`. */
function withOutput(reply: Reply, stderr: string): Reply {
  if (!(reply instanceof PortError) || reply.errorKind === "unsupported") return reply;
  const output = `${stderr}\n${reply.details.output ?? ""}`.trim();
  return new PortError(reply.errorKind, reply.message, { ...reply.details, output });
}

export class BatchPort implements Port {
  readonly restarts = true;
  readonly isBatch = true;
  starts = 0;
  readonly #command: Command;
  readonly #settings: ProcessSettings;
  readonly #timer: AdaptiveTimeout;
  /** How long the first start took to answer. Set once the conversation is known to work. */
  #startMs?: number;
  /** The most work that the next round may hold. */
  #mostWork = FIRST_WORK;
  #child?: Child;
  /** Whether a start has given all its answers and then had to be killed. */
  #lingers = false;
  /** How the first start that gave all its answers and then ended badly did so, since the last `close`. */
  #atExit?: PortError;

  constructor(command: Command, settings: ProcessSettings) {
    this.#command = command;
    this.#settings = settings;
    this.#timer = new AdaptiveTimeout(settings);
  }

  /**
   * A port may save all its answers at the end, so only whole rounds show its speed. So each round is kept to a
   * multiple of the largest so far.
   */
  roomFor(requests: readonly Request[]): number {
    let work = 0;
    const beyond = requests.findIndex((request) => {
      work += workOf(request);
      return work > this.#mostWork;
    });
    return beyond < 0 ? requests.length : Math.max(beyond, 1);
  }

  async connect(): Promise<Connection> {
    if (this.#startMs === undefined) {
      const first = await this.#greet(greetingFor(this.#settings));
      await requireAllDigits(first.reply, this.#settings, async (request) => (await this.#greet(request)).reply);
      this.#startMs = first.ms;
    }
    return {
      exchange: async (requests, onReply) => this.#handOn(await this.#run(requests), requests, onReply),
      close: async () => {
        const fault = this.#atExit;
        this.#atExit = undefined;
        return fault;
      },
      kill: async () => {
        this.#child?.kill();
        await this.#child?.ended;
      },
    };
  }

  async #greet(request: Request): Promise<{ reply: Reply; ms: number }> {
    const round = await this.#run([request]);
    if (round.lines.length > 1) throw surplus(round.lines[1]);
    if (round.lines.length === 1) {
      return { reply: withOutput(readReply(round.lines[0], request), round.stderr), ms: round.answeredMs };
    }
    const ifLate = lateStart(this.#settings, "read the file named by HOLCHECK_REQUESTS, write its answers and exit");
    throw whyNoFirstAnswer(round, this.#command, request, ifLate);
  }

  #handOn(round: RoundResult, requests: readonly Request[], onReply: (reply: Reply) => void): PortError | undefined {
    const { lines, ending, chatter, stderr } = round;
    if (ending?.failure) return whyNoFirstAnswer(round, this.#command, requests[0], "");
    if (lines.length > requests.length) return surplus(lines[requests.length]);
    // A port that exits calmly with too few answers may have left out any of them, so none can be matched.
    const matched = ending?.status === 0 && lines.length < requests.length ? [] : lines;
    for (const [i, line] of matched.entries()) onReply(withOutput(readReply(line, requests[i]), stderr));
    if (matched.length === requests.length) return undefined;
    const details = { request: requests[matched.length], output: `${chatter}\n${stderr}`.trim() };
    if (ending)
      return new PortError(troubleOf(ending), `The port ${describeEnding(ending)} instead of answering.`, details);
    return new PortError("hang", `The port gave no answer ${this.#timer.describe()}`, details);
  }

  /** Runs one process in a folder of its own, which is removed whatever happens. */
  async #run(requests: readonly Request[]): Promise<RoundResult> {
    const folder = mkdtempSync(join(tmpdir(), "holcheck-"));
    const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    const forget = onExit(remove, { alwaysLast: true });
    try {
      const round = await this.#runIn(folder, requests);
      if (round.lines.length === requests.length) {
        this.#lingers ||= !round.ending;
        this.#atExit ??= faultAtExit(round.ending, round.stderr);
        const work = requests.reduce((sum, request) => sum + workOf(request), 0);
        this.#mostWork = Math.max(this.#mostWork, MAX_SIZE_GROWTH ** 2 * work);
      }
      return round;
    } finally {
      forget();
      remove();
    }
  }

  async #runIn(folder: string, requests: readonly Request[]): Promise<RoundResult> {
    const env = { HOLCHECK_REQUESTS: join(folder, "requests.txt"), HOLCHECK_ANSWERS: join(folder, "answers.txt") };
    writeFileSync(env.HOLCHECK_REQUESTS, requests.map((request) => `${formatRequest(request)}\n`).join(""));
    const began = nowMs();
    let answeredMs = 0;
    const onAnswer = (): void => {
      answeredMs = nowMs() - began;
    };
    const [inFile, onStdout] = [0, 1].map(() => this.#readerFor(requests, onAnswer));
    const answers = (): string[] => (inFile.lines.length > 0 ? inFile : onStdout).lines;
    const file = new AnswersFile(env.HOLCHECK_ANSWERS, requests);

    const input = openSync(env.HOLCHECK_REQUESTS, "r");
    try {
      this.starts++;
      this.#child = start(this.#command, { onStdout: (text) => onStdout.reader.push(text), input, env });
    } finally {
      closeSync(input);
    }
    const child = this.#child;
    const reading = settlesBefore(child.ended, () => {
      inFile.reader.push(file.readMore());
      if (inFile.lines.length > requests.length) child.kill();
      return false;
    });
    // Reading ends before the port does only where it throws.
    const hasExited = await Promise.race([this.#waitForExit(child.ended, requests, answers), reading]).finally(() => {
      child.kill();
      return child.ended;
    });
    const ending = await child.ended;
    for (let text = file.readMore(); text !== ""; text = file.readMore()) inFile.reader.push(text);
    // After a crash, a last line with no newline is only part of an answer.
    if (ending.status === 0) for (const { reader } of [inFile, onStdout]) reader.endLine();
    const chatter = `${inFile.reader.unanswered}\n${onStdout.reader.unanswered}`.trim();
    return { lines: answers(), answeredMs, ending: hasExited ? ending : undefined, chatter, stderr: `${child.stderr}` };
  }

  #readerFor(requests: readonly Request[], onAnswer: () => void): { lines: string[]; reader: AnswerReader } {
    const lines: string[] = [];
    const reader = new AnswerReader((line) => {
      onAnswer();
      if (lines.length > 0) this.#timer.heard(requests[lines.length]);
      else this.#timer.heardFirst(this.#startMs ?? Infinity);
      if (lines.push(line) > requests.length) reader.stop();
    });
    return { lines, reader };
  }

  async #waitForExit(ended: Promise<unknown>, requests: readonly Request[], answers: () => string[]): Promise<boolean> {
    if (!this.#lingers) return this.#waitFor(ended, requests, answers);
    const answered = settlesBefore(ended, () => answers().length >= requests.length);
    return (await this.#waitFor(answered, requests, answers)) && settlesWithin(ended, LINGER_MS);
  }

  #waitFor(done: Promise<unknown>, requests: readonly Request[], answers: () => string[]): Promise<boolean> {
    if (this.#startMs === undefined) return settlesWithin(done, 1000 * this.#settings.startupTimeout);
    const wholeCost = requests.reduce((sum, request) => sum + costOf(request), 0);
    // Until an answer comes, the port may be keeping them all for the end.
    const awaitedCost = (): number =>
      answers().length === 0 ? wholeCost : greatestCost(requests.slice(answers().length));
    return this.#timer.waitFor(done, awaitedCost, START_MARGIN * this.#startMs);
  }
}
