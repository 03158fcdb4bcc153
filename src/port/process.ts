// Starts a port's process, and makes sure that the conversation works before any answer is judged.
import { type Command, describeEnding, settlesWithin } from "./child.ts";
import { type Connection, type Port, PortError } from "./connection.ts";
import { Conversation, type Limits } from "./conversation.ts";
import type { Request } from "./request.ts";

/** Whole numbers in, so that any locale reads them, and 17 digits out. */
const GREETING: Request = { name: "mean", samples: [1, 2, 4], p: 50 };
const SEVEN_THIRDS = 7 / 3;
/** Asked where the first answer is off: this one needs no arithmetic, so it tells bad printing from a bad mean. */
const SECOND_OPINION: Request = { name: "percentile", p: 50, samples: [SEVEN_THIRDS, SEVEN_THIRDS, SEVEN_THIRDS] };
const LOOKS_LIKE_THE_ANSWER = /2[.,]33/;
const PATIENCE_MS = 4000;
const EXIT_MS = 5000;

const NOT_FLUSHING =
  "The port answers only once its input is closed. Answer each request as it is read, end the answer with a newline, " +
  "and flush stdout.";
const SHORT_NUMBERS =
  `The port shortens numbers: ${SEVEN_THIRDS} needs 17 digits. Either it prints too few (use %.17g or the ` +
  "language's shortest round-trip form), or it computes in float32 (use 64-bit floats).";

function broken(message: string, output?: string, request = GREETING): PortError {
  return new PortError("broken", message, { request, output });
}

function isShortened(value: number): boolean {
  const digits = String(value).length - 1;
  return digits < 17 && Math.abs(value - SEVEN_THIRDS) < Math.max(10 ** (1 - digits), 2 ** -22);
}

function whyNoStart({ code }: NodeJS.ErrnoException, { command, cwd }: Command): string {
  if (code === "EACCES") return "The command is not executable. Make it so, or put its interpreter in front of it.";
  if (code !== "ENOENT") return `The command could not be started: ${code}.`;
  const cure = /\s/.test(command[0])
    ? "Give it as separate words, not as one quoted string; for a shell line, use sh -c."
    : "Check its spelling, and that it is built or installed. A program in this folder needs ./ in front.";
  return `The command${cwd ? ", or its folder," : ""} was not found. ${cure}`;
}

/** Says why the greeting got no usable answer, from all that the process left behind. */
function explain(error: PortError, conversation: Conversation, command: Command, seconds: number): PortError {
  const { ending, stderr, reader } = conversation;
  const chatter = `${reader.chatter}`;
  if (ending?.failure) return broken(whyNoStart(ending.failure, command));
  if (error.trouble !== "crash" && error.trouble !== "hang") return broken(error.message, error.details.output);
  if (LOOKS_LIKE_THE_ANSWER.test(chatter)) {
    return broken("The port printed its result, but an answer is a line that starts with `ok` and a space.", chatter);
  }
  if (/^ok /m.test(`${stderr}`) && LOOKS_LIKE_THE_ANSWER.test(`${stderr}`)) {
    return broken("The port printed its answer on stderr. Answers go to stdout.", `${stderr}`);
  }
  const message =
    error.trouble === "crash" && ending
      ? `The port ${describeEnding(ending)} before its first answer. Pipe the request to it to see why.`
      : `The port gave no first answer within ${seconds} s. It must read a line from stdin, answer on stdout and ` +
        "flush. If it is still building, build it first or raise --startup-timeout.";
  return broken(message, `${chatter}\n${stderr}`.trim());
}

/** A port without this request may still be checked on the others. */
async function firstNumber(answer: Promise<Float64Array>): Promise<number | undefined> {
  try {
    return (await answer)[0];
  } catch (error) {
    if (error instanceof PortError && error.trouble === "unsupported") return undefined;
    throw error;
  }
}

export function processPort(command: Command, timeout: number, startupTimeout: number): Port {
  const startupMs = startupTimeout * 1000;
  const limits: Limits = { answerMs: startupMs, exitMs: EXIT_MS };
  const patienceMs = Math.min(PATIENCE_MS, startupMs / 4);
  let flushes = false;

  /**
   * A port that is silent may be building, or may be holding its answer back. Closing its input gets the answer either
   * way, and shows how long it needs. Given more than that with its input open, only the second kind stays silent.
   */
  async function greet(neededMs?: number): Promise<Connection> {
    limits.answerMs = startupMs;
    const began = performance.now();
    const conversation = new Conversation(command, limits);
    try {
      const answer = firstNumber(conversation.ask(GREETING));
      if (!flushes && !(await settlesWithin(answer, Math.min(patienceMs + 1.5 * (neededMs ?? 0), startupMs - 1)))) {
        if (neededMs !== undefined) throw broken(NOT_FLUSHING);
        conversation.endInput();
        await answer;
        const tookMs = performance.now() - began;
        await conversation.close();
        return await greet(tookMs);
      }
      const first = await answer;
      flushes = true;
      limits.answerMs = timeout * 1000;
      if (first !== SEVEN_THIRDS) await requireDigits(conversation);
      return conversation;
    } catch (error) {
      await conversation.kill();
      const unexplained = error instanceof PortError && error.trouble !== "broken" && error.trouble !== "surplus";
      throw unexplained ? explain(error, conversation, command, startupTimeout) : error;
    }
  }

  return { connect: () => greet(), restarts: true, greeting: GREETING };
}

async function requireDigits(conversation: Conversation): Promise<void> {
  const value = await firstNumber(conversation.ask(SECOND_OPINION));
  if (value !== undefined && isShortened(value)) throw broken(SHORT_NUMBERS, `ok ${value}`, SECOND_OPINION);
}
