// From a port's stdout to numbers.
import { PortError, type Reply, requireLength, unsupported } from "./connection.ts";
import { answerLengths, type Request } from "./request.ts";
import { excerpt, Tail } from "./text.ts";

/** Room for 50 characters a number in the longest answer that is asked for. */
const LONGEST_LINE = 56_000_000;
/**
 * A line shows within this many characters whether it is an answer. Leading space, a byte-order mark included, is
 * dropped.
 */
const HEAD = 64;
const ANSWER = /^(?:ok|error|unsupported)(?:\s|$)/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const INFINITY = /^[+-]?(?:inf|infinity|∞|1\.#inf0*)$/i;
const NOT_A_NUMBER = /^[+-]?(?:[qs]?nan[qs]?(?:\(\w*\))?|1\.#(?:ind|[qs]nan)0*)$/i;

/** Cuts output into lines. Answers go to `onAnswer`; chatter is never kept beyond its tail, however long its lines. */
export class AnswerReader {
  #onAnswer: (line: string) => void;
  #chatter = new Tail();
  #line = "";
  #kind: "unknown" | "answer" | "chatter" = "unknown";
  #isAfterReturn = false;

  constructor(onAnswer: (line: string) => void) {
    this.#onAnswer = onAnswer;
  }

  /** The end of what has come since the last answer. */
  get unanswered(): string {
    return `${this.#chatter}\n${excerpt(this.#line)}`.trim();
  }

  push(text: string): void {
    for (const piece of text.split(/([\r\n])/)) {
      if (piece === "\n") this.endLine();
      else if (piece === "\r") this.#isAfterReturn = true;
      else this.#extendLine(piece);
    }
  }

  endLine(): void {
    this.#classify();
    const line = this.#take();
    if (this.#kind === "answer") {
      this.#chatter = new Tail();
      this.#onAnswer(line);
    } else {
      this.#chatter.add(`${line}\n`);
    }
    this.#kind = "unknown";
    this.#isAfterReturn = false;
  }

  /** Hands on no more answers. */
  stop(): void {
    this.#onAnswer = () => {};
  }

  #extendLine(piece: string): void {
    if (this.#isAfterReturn) {
      if (piece.trim() === "") return;
      // On a terminal this text would overwrite what came before the carriage return, as in a progress display.
      this.#kind = "chatter";
      this.endLine();
    }
    this.#line += this.#line === "" && this.#kind === "unknown" ? piece.trimStart() : piece;
    if (this.#line.length >= HEAD) this.#classify();
    if (this.#kind === "chatter") this.#chatter.add(this.#take());
    if (this.#line.length > LONGEST_LINE) {
      this.#kind = "chatter";
      this.#onAnswer(this.#take());
    }
  }

  #classify(): void {
    if (this.#kind === "unknown") this.#kind = ANSWER.test(this.#line.slice(0, HEAD)) ? "answer" : "chatter";
  }

  #take(): string {
    const line = this.#line;
    this.#line = "";
    return line;
  }
}

export function surplus(line: string): PortError {
  const message =
    "The port gave more answers than it got requests. Write one line for each request, and send logs to stderr: " +
    "any line that starts with `ok`, `error` or `unsupported` counts as an answer. " +
    "A line buffer that cuts a long request in two has the same effect.";
  return new PortError("surplus", message, { output: excerpt(line) });
}

function readNumber(field: string, request: Request): number {
  if (DECIMAL.test(field)) return Number(field);
  if (INFINITY.test(field)) return field.startsWith("-") ? -Infinity : Infinity;
  if (NOT_A_NUMBER.test(field)) return Number.NaN;
  const cure = /^[+-]?[\d.]*\d,\d/.test(field)
    ? "It has a comma. Read and print numbers in the C or invariant locale: a decimal point, and no grouping."
    : "Print plain decimals, separated by spaces.";
  throw new PortError("malformed", `The answer holds something that is not a number. ${cure}`, {
    request,
    output: excerpt(field),
  });
}

/** The numbers of an answer line. Throws a `PortError` where it does not answer the request. */
export function readAnswer(line: string, request: Request): Float64Array {
  if (line.length > LONGEST_LINE) {
    throw new PortError("malformed", `The answer runs past ${LONGEST_LINE} characters without a newline.`, { request });
  }
  const fields = line.trim().split(/\s+/, Math.max(...answerLengths(request)) + 2);
  if (fields[0] === "unsupported") throw unsupported(request);
  if (fields[0] === "error") {
    throw new PortError("error", "The port answered with an error.", { request, output: excerpt(line) });
  }
  // Among these characters `Number` reads decimals and nothing else, and one test of the line saves one a field.
  const plain = /^ok[ \d.e+-]*$/.test(line);
  const numbers = new Float64Array(fields.length - 1);
  for (let i = 0; i < numbers.length; i++) {
    const value = plain ? Number(fields[i + 1]) : Number.NaN;
    numbers[i] = Number.isNaN(value) ? readNumber(fields[i + 1], request) : value;
  }
  requireLength(request, numbers.length);
  return numbers;
}

export function readReply(line: string, request: Request): Reply {
  try {
    return readAnswer(line, request);
  } catch (error) {
    if (error instanceof PortError) return error;
    throw error;
  }
}
