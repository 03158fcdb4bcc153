// A port that runs as one long-lived process, and answers over stdin and stdout. On each start it is sent a simple
// first request (the "greeting"), to verify that it speaks the protocol before any answer is judged.
import { type Caller, optionFor } from "./caller.ts";
import { Stopwatch, settlesBefore } from "./clock.ts";
import type { Command } from "./command.ts";
import { type Connection, type Port, PortError, type Reply } from "./connection.ts";
import { Conversation } from "./conversation.ts";
import { type GreetingOptions, greetingFor, requireAllDigits, whyLate, whyNoFirstAnswer } from "./greeting.ts";
import { formatRequest, type Request } from "./request.ts";
import { AdaptiveTimeout, type TimeoutOptions } from "./timeout.ts";

export interface ProcessSettings extends TimeoutOptions, GreetingOptions {
  /** The timeout in seconds for the first answer. */
  readonly startupTimeout: number;
}

/** Enough bytes to overfill a pipe's buffer, which is 208 kB on Linux and less on macOS and Windows. */
const PIPE_FILL_BYTES = 512_000;
/**
 * The waits, in seconds, of the test in `#greet` for a port that does not flush. All but `afterClosing` shrink if the
 * startup timeout is under a minute. The test waits for an answer (`silences`), closes stdin, and sees whether the
 * answer comes only then. Its two tries wait for different times, so that a slow start cannot coincide with the closing
 * twice.
 */
const FLUSH_WAITS = { beforeFilling: 2, silences: [4, 16], afterClosing: 1 };

const describeNoFlush = (caller: Caller): string =>
  "The port answers only once its input is closed. Answer each request as it is read, end the answer with a newline, " +
  `and flush stdout. If it cannot do that, pass ${optionFor(caller, "batch", true)}.`;

/** Returns enough copies of the greeting to fill the pipe. Its samples are repeated, so that few copies are needed. */
function repeatToFillPipe(greeting: Request): Request[] {
  const long = "samples" in greeting ? { ...greeting, samples: Array(1000).fill(greeting.samples).flat() } : greeting;
  return Array(Math.ceil(PIPE_FILL_BYTES / formatRequest(long).length)).fill(long);
}

export class ProcessPort implements Port {
  readonly canReset = true;
  readonly greeting: Request;
  starts = 0;
  readonly #command: Command;
  readonly #settings: ProcessSettings;
  readonly #timer: AdaptiveTimeout;
  #isKnownToFlush = false;

  constructor(command: Command, settings: ProcessSettings) {
    this.#command = command;
    this.#settings = settings;
    this.#timer = new AdaptiveTimeout(settings);
    this.greeting = greetingFor(settings);
  }

  async connect(): Promise<Connection> {
    // Report a missing flush only if two starts in a row answer only after stdin is closed.
    for (const silence of this.#isKnownToFlush ? [] : FLUSH_WAITS.silences) {
      const result = await this.#greet(silence);
      if (result instanceof Conversation) return result;
      if (result === "late") break;
      if (silence === FLUSH_WAITS.silences.at(-1))
        throw new PortError("broken", describeNoFlush(this.#settings.caller), { request: this.greeting });
    }
    return (await this.#greet()) as Conversation;
  }

  /**
   * Starts the port and sends the greeting. Returns the conversation if the port answers.
   *
   * A silent port may still be starting, or may not be flushing its output. If `silence` is given, this tells the two
   * apart. It fills the pipe, waits until the port has read it all, waits `silence` seconds more, and closes stdin.
   * - "held": answers came at once, so the port had been buffering them.
   * - "late": they came later, so it was a slow start behind a wrapper that reads ahead, such as `docker run -i`.
   */
  async #greet(silence?: number): Promise<Conversation | "held" | "late"> {
    const { startupTimeout } = this.#settings;
    const scale = Math.min(startupTimeout / 60, 1);
    const sinceStart = new Stopwatch();
    const replies: Reply[] = [];
    const addReply = (reply: Reply): unknown => replies.push(reply);
    this.starts++;
    const conversation = new Conversation(this.#command, this.#timer);
    let answered = conversation.send([this.greeting], addReply);

    const isTimeUp = (): boolean => sinceStart.read() >= 1000 * startupTimeout;
    /** Waits for the answers. Returns false after `seconds` with no new answer, or at the startup timeout. */
    const waitFor = (seconds: number): Promise<boolean> => {
      const quiet = new Stopwatch();
      let replyCount = replies.length;
      return settlesBefore(answered, () => {
        if (replyCount < replies.length) quiet.lap();
        replyCount = replies.length;
        return isTimeUp() || quiet.read() >= 1000 * seconds;
      });
    };

    try {
      let result: Conversation | "held" | "late" = conversation;
      if (silence !== undefined && !(await waitFor(FLUSH_WAITS.beforeFilling * scale))) {
        answered = conversation.send(repeatToFillPipe(this.greeting), addReply);
        await settlesBefore(answered, () => isTimeUp() || conversation.isAllSent);
        if (!(await waitFor(silence * scale)) && !isTimeUp()) {
          const before = replies.length;
          conversation.endInput();
          await waitFor(FLUSH_WAITS.afterClosing);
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
        const ending = await conversation.exchange([request], addReply);
        if (ending && ending.errorKind !== "crash") throw ending;
        return ending ?? (replies.at(-1) as Reply);
      });
      this.#isKnownToFlush = true;
      return conversation;
    } catch (error) {
      await conversation.kill();
      throw error;
    }
  }

  #whySilent({ ending, reader, child }: Conversation): PortError {
    const ifLate = whyLate(this.#settings, "read a line from stdin, answer on stdout and flush");
    const silence = { ending, chatter: reader.recentChatter, stderr: `${child.stderr}` };
    return whyNoFirstAnswer(silence, this.#command, this.greeting, ifLate);
  }
}
