// A port that holds a pipe. Starts its process, and makes sure that the conversation works before any answer is judged.
import { type Caller, optionFor } from "./caller.ts";
import { Stopwatch, settlesBefore } from "./clock.ts";
import type { Command } from "./command.ts";
import { type Connection, type Port, PortError, type Reply } from "./connection.ts";
import { Conversation } from "./conversation.ts";
import { type GreetingOptions, greetingFor, lateStart, requireAllDigits, whyNoFirstAnswer } from "./greeting.ts";
import { formatRequest, type Request } from "./request.ts";
import { AdaptiveTimeout, type Waits } from "./timeout.ts";

export interface ProcessSettings extends Waits, GreetingOptions {
  /** Seconds for the first answer. */
  readonly startupTimeout: number;
}

/** Well over what a system buffers between two processes: 208 kB on Linux, and less on macOS and Windows. */
const PIPE_FULL = 512_000;
/**
 * The waits of the flush test in seconds, where the start may take a minute or more. The two silences differ, so that
 * no steady starting time can end just as the input is closed in both.
 */
const WAITS = { beforeFilling: 2, silences: [4, 16], afterClosing: 1 };

const notFlushing = (caller: Caller): string =>
  "The port answers only once its input is closed. Answer each request as it is read, end the answer with a newline, " +
  `and flush stdout. If it cannot do that, pass ${optionFor(caller, "batch", true)}.`;

/** The greeting again and again, with its samples repeated so that a few lines fill the pipe. */
function pipeFullOf(greeting: Request): Request[] {
  const long = "samples" in greeting ? { ...greeting, samples: Array(1000).fill(greeting.samples).flat() } : greeting;
  return Array(Math.ceil(PIPE_FULL / formatRequest(long).length)).fill(long);
}

export class ProcessPort implements Port {
  readonly restarts = true;
  readonly greeting: Request;
  starts = 0;
  readonly #command: Command;
  readonly #settings: ProcessSettings;
  readonly #timer: AdaptiveTimeout;
  #flushes = false;

  constructor(command: Command, settings: ProcessSettings) {
    this.#command = command;
    this.#settings = settings;
    this.#timer = new AdaptiveTimeout(settings);
    this.greeting = greetingFor(settings);
  }

  async connect(): Promise<Connection> {
    // A port is said not to flush only where two starts in a row hold their answers until the input is closed.
    for (const silence of this.#flushes ? [] : WAITS.silences) {
      const result = await this.#greet(silence);
      if (result instanceof Conversation) return result;
      if (result === "late") break;
      if (silence === WAITS.silences.at(-1))
        throw new PortError("broken", notFlushing(this.#settings.caller), { request: this.greeting });
    }
    return (await this.#greet()) as Conversation;
  }

  /**
   * A silent port may be starting, or may be holding its answer back. So it is sent a pipe-full of requests. Once it
   * has drained those it has started, and after `silence` more seconds its input is closed. Answers that come at once
   * then were "held". "late" ones come from a slow start behind a wrapper that reads ahead, as `docker run -i` does.
   */
  async #greet(silence?: number): Promise<Conversation | "held" | "late"> {
    const { startupTimeout } = this.#settings;
    const scale = Math.min(startupTimeout / 60, 1);
    const sinceStart = new Stopwatch();
    const replies: Reply[] = [];
    const keep = (reply: Reply): unknown => replies.push(reply);
    this.starts++;
    const conversation = new Conversation(this.#command, this.#timer);
    let answered = conversation.send([this.greeting], keep);

    const isTimeUp = (): boolean => sinceStart.read() >= 1000 * startupTimeout;
    /** Waits for the answers, until `seconds` have passed in which no more came. */
    const waitFor = (seconds: number): Promise<boolean> => {
      const quiet = new Stopwatch();
      let heard = replies.length;
      return settlesBefore(answered, () => {
        if (heard < replies.length) quiet.lap();
        heard = replies.length;
        return isTimeUp() || quiet.read() >= 1000 * seconds;
      });
    };

    try {
      let result: Conversation | "held" | "late" = conversation;
      if (silence !== undefined && !(await waitFor(WAITS.beforeFilling * scale))) {
        answered = conversation.send(pipeFullOf(this.greeting), keep);
        await settlesBefore(answered, () => isTimeUp() || conversation.isAllSent);
        if (!(await waitFor(silence * scale)) && !isTimeUp()) {
          const before = replies.length;
          conversation.endInput();
          await waitFor(WAITS.afterClosing);
          result = replies.length > before ? "held" : "late";
        }
      }
      const inTime = result === "held" || (await waitFor(Infinity));
      if (!inTime || replies.length === 0) throw this.#whySilent(conversation);
      if (result !== conversation) {
        await conversation.kill();
        return result;
      }
      await requireAllDigits(replies[0], this.#settings, async (request) => {
        const ending = await conversation.exchange([request], keep);
        if (ending && ending.errorKind !== "crash") throw ending;
        return ending ?? (replies.at(-1) as Reply);
      });
      this.#flushes = true;
      return conversation;
    } catch (error) {
      await conversation.kill();
      throw error;
    }
  }

  #whySilent({ ending, reader, child }: Conversation): PortError {
    const ifLate = lateStart(this.#settings, "read a line from stdin, answer on stdout and flush");
    const silence = { ending, chatter: reader.unanswered, stderr: `${child.stderr}` };
    return whyNoFirstAnswer(silence, this.#command, this.greeting, ifLate);
  }
}
