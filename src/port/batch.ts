// A port under --batch, for programs such as game engines that cannot answer over a pipe. For each round (group of
// requests), holcheck writes the requests to a file and starts the port, which answers them all and exits.
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { AnswerReader, readReply, surplusError } from "./answer.ts";
import { AnswersFile } from "./answers-file.ts";
import { type Child, classifyExit, describeEnding, findExitFault, startChild } from "./child.ts";
import { nowMs, settlesBefore, settlesWithin } from "./clock.ts";
import type { Command } from "./command.ts";
import { type Connection, type Port, PortError, type Reply } from "./connection.ts";
import { greetingFor, requireAllDigits, type Silence, whyLate, whyNoFirstAnswer } from "./greeting.ts";
import type { ProcessSettings } from "./process.ts";
import { costOf, countWithin, formatRequest, type Request, sizeOf } from "./request.ts";
import { AdaptiveTimeout, MAX_SIZE_GROWTH, maxCost } from "./timeout.ts";

/** The answers on one of the port's outputs. Each is parsed as it comes, while the port works on the next. */
interface Answers {
  readonly replies: Reply[];
  /** Set if the port gave more answers than it got requests. */
  surplus?: PortError;
}

/** The result of running the port once. */
interface RoundResult extends Silence, Answers {
  /** Milliseconds from starting the process to its last answer. */
  readonly answeredMs: number;
}

/** The timeout allows later starts to take this many times as long as the first. */
const START_MARGIN = 3;
/** If the port has failed to exit before, it is killed this long after its last answer. */
const LINGER_MS = 1000;
/** The limit on `estimateWork` for the first round, when the port's speed is still unknown. */
const INITIAL_WORK = 25_000;

/** Estimates the time that a request takes, in arbitrary units. It is quadratic in the size, as some ports are. */
function estimateWork(request: Request): number {
  return 10 + sizeOf(request) * (1 + sizeOf(request) / 20_000);
}

/** Attaches stderr to an error reply. A game engine logs errors there, and its adapter can only answer `error`. */
function withStderr(reply: Reply, stderr: string): Reply {
  if (!(reply instanceof PortError) || reply.errorKind === "unsupported") return reply;
  const output = `${stderr}\n${reply.details.output ?? ""}`.trim();
  return new PortError(reply.errorKind, reply.message, { ...reply.details, output });
}

export class BatchPort implements Port {
  readonly canReset = true;
  readonly isBatch = true;
  starts = 0;
  readonly #command: Command;
  readonly #settings: ProcessSettings;
  readonly #timer: AdaptiveTimeout;
  /** How long the port took to start and answer its first request (the greeting). Undefined until that has worked. */
  #startMs?: number;
  /** The limit on the total `estimateWork` of the next round. */
  #maxWork = INITIAL_WORK;
  #child?: Child;
  /** True once a process has answered everything but not exited, so that it had to be killed. */
  #lingers = false;
  /** The error of the first process since the last `close` that answered everything and then exited badly. */
  #exitFault?: PortError;

  constructor(command: Command, settings: ProcessSettings) {
    this.#command = command;
    this.#settings = settings;
    this.#timer = new AdaptiveTimeout(settings);
  }

  /**
   * Returns how many requests fit in the next round. A port may write all its answers at the end, so its speed is known
   * only from whole rounds. Each round is therefore limited to a multiple of the largest so far.
   */
  roomFor(requests: readonly Request[]): number {
    return countWithin(requests, estimateWork, this.#maxWork);
  }

  async connect(): Promise<Connection> {
    if (this.#startMs === undefined) {
      const first = await this.#greet(greetingFor(this.#settings));
      await requireAllDigits(first.reply, this.#settings, async (request) => (await this.#greet(request)).reply);
      this.#startMs = first.ms;
    }
    return {
      exchange: async (requests, onReply) => this.#relay(await this.#run(requests), requests, onReply),
      close: async () => {
        const fault = this.#exitFault;
        this.#exitFault = undefined;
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
    if (round.surplus) throw round.surplus;
    if (round.replies.length === 1) return { reply: withStderr(round.replies[0], round.stderr), ms: round.answeredMs };
    const ifLate = whyLate(this.#settings, "read the file named by HOLCHECK_REQUESTS, write its answers and exit");
    throw whyNoFirstAnswer(round, this.#command, request, ifLate);
  }

  /** Passes the round's answers to `onReply`. Returns an error if there are too few or too many. */
  #relay(round: RoundResult, requests: readonly Request[], onReply: (reply: Reply) => void): PortError | undefined {
    const { replies, surplus, ending, chatter, stderr } = round;
    if (ending?.failure) return whyNoFirstAnswer(round, this.#command, requests[0], "");
    if (surplus) return surplus;
    // If the port exits with status 0 and too few answers, it may have skipped any of them, so none can be matched.
    const matched = ending?.status === 0 && replies.length < requests.length ? [] : replies;
    for (const reply of matched) onReply(withStderr(reply, stderr));
    if (matched.length === requests.length) return undefined;
    const details = { request: requests[matched.length], output: `${chatter}\n${stderr}`.trim() };
    if (ending)
      return new PortError(classifyExit(ending), `The port ${describeEnding(ending)} instead of answering.`, details);
    return new PortError("hang", `The port gave no answer ${this.#timer.describe()}`, details);
  }

  /** Runs the port once. Its files are in a temporary folder, which is removed even if holcheck is interrupted. */
  async #run(requests: readonly Request[]): Promise<RoundResult> {
    const folder = mkdtempSync(join(tmpdir(), "holcheck-"));
    const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    const cancelOnExit = onExit(remove, { alwaysLast: true });
    try {
      const round = await this.#runIn(folder, requests);
      if (round.replies.length === requests.length && !round.surplus) {
        this.#lingers ||= !round.ending;
        this.#exitFault ??= findExitFault(round.ending, round.stderr);
        const work = requests.reduce((sum, request) => sum + estimateWork(request), 0);
        this.#maxWork = Math.max(this.#maxWork, MAX_SIZE_GROWTH ** 2 * work);
      }
      return round;
    } finally {
      cancelOnExit();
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
    const inFile = this.#createReader(requests, onAnswer);
    const onStdout = this.#createReader(requests, onAnswer);
    const answers = (): Answers => (inFile.answers.replies.length > 0 ? inFile : onStdout).answers;
    const answerCount = (): number => answers().replies.length;
    const file = new AnswersFile(env.HOLCHECK_ANSWERS, requests);

    const input = openSync(env.HOLCHECK_REQUESTS, "r");
    try {
      this.starts++;
      this.#child = startChild(this.#command, { onStdout: (text) => onStdout.reader.push(text), input, env });
    } finally {
      closeSync(input);
    }
    const child = this.#child;
    // Poll the answers file until the port exits.
    const reading = settlesBefore(child.ended, () => {
      inFile.reader.push(file.readMore());
      if (inFile.answers.surplus) child.kill();
      return false;
    });
    // `reading` is in the race only for its errors: otherwise it does not settle until the port has ended.
    const waiting = this.#waitForExit(child.ended, requests, answerCount);
    const hasExited = await Promise.race([waiting, reading]).finally(() => {
      child.kill();
      return child.ended;
    });
    const ending = await child.ended;
    for (let text = file.readMore(); text !== ""; text = file.readMore()) inFile.reader.push(text);
    // Accept a last line with no newline only after a clean exit. After a crash it is only part of an answer.
    if (ending.status === 0) for (const { reader } of [inFile, onStdout]) reader.endLine();
    const chatter = `${inFile.reader.recentChatter}\n${onStdout.reader.recentChatter}`.trim();
    return { ...answers(), answeredMs, ending: hasExited ? ending : undefined, chatter, stderr: `${child.stderr}` };
  }

  #createReader(requests: readonly Request[], onAnswer: () => void): { answers: Answers; reader: AnswerReader } {
    const answers: Answers = { replies: [] };
    const reader = new AnswerReader((line) => {
      onAnswer();
      const request = requests.at(answers.replies.length);
      if (!request) {
        answers.surplus = surplusError(line);
        reader.stop();
        return;
      }
      if (answers.replies.length > 0) this.#timer.noteAnswer(request);
      else this.#timer.noteFirstAnswer(this.#startMs ?? Infinity);
      answers.replies.push(readReply(line, request));
    });
    return { answers, reader };
  }

  async #waitForExit(
    ended: Promise<unknown>,
    requests: readonly Request[],
    answerCount: () => number,
  ): Promise<boolean> {
    if (!this.#lingers) return this.#waitWithTimeout(ended, requests, answerCount);
    const answered = settlesBefore(ended, () => answerCount() >= requests.length);
    return (await this.#waitWithTimeout(answered, requests, answerCount)) && settlesWithin(ended, LINGER_MS);
  }

  #waitWithTimeout(done: Promise<unknown>, requests: readonly Request[], answerCount: () => number): Promise<boolean> {
    if (this.#startMs === undefined) return settlesWithin(done, 1000 * this.#settings.startupTimeout);
    const wholeCost = requests.reduce((sum, request) => sum + costOf(request), 0);
    // Until an answer comes, allow time for the whole round, since the port may write all its answers at the end.
    const awaitedCost = (): number => (answerCount() === 0 ? wholeCost : maxCost(requests.slice(answerCount())));
    return this.#timer.waitFor(done, awaitedCost, START_MARGIN * this.#startMs);
  }
}
