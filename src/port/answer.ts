// Splits a port's stdout into lines, and parses the lines that are answers.
import { type Answer, PortError, type Reply, requireLength, unsupportedError, withNamed } from "./connection.ts";
import { isName, type Json, jsonNumber, losesDigits, NAME_RULE, parseNamed } from "./named.ts";
import { maxAnswerLength, type Request } from "./request.ts";
import { excerpt, Tail } from "./text.ts";

/**
 * The limit on a line's length. It allows 50 characters for each number of the longest answer that holcheck asks for.
 */
const LONGEST_LINE = 60_000_000;
/**
 * How many characters of a line to read before deciding whether it is an answer. Leading white space and a byte-order
 * mark do not count.
 */
const HEAD_LENGTH = 64;
const ANSWER = /^(?:ok|error|unsupported)(?:\s|$)/;
const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const INFINITY = /^[+-]?(?:inf|infinity|∞|1\.#inf0*)$/i;
const NOT_A_NUMBER = /^[+-]?(?:[qs]?nan[qs]?(?:\(\w*\))?|1\.#(?:ind|[qs]nan)0*)$/i;
const NAMED = /\s[^\s=]+=\S+/g;
/** Matches each string, number, boolean and null in a JSON text that has no spaces. */
const SCALAR = /"(?:\\.|[^"\\])*"|[^[\]{},:"]+/g;
const NON_NUMERIC_JSON = /^(?:["[{]|(?:true|false|null)$)/;

/**
 * Splits output into lines, and calls `onAnswer` with each answer. Any other line is "chatter", such as a log line.
 * Memory stays bounded: only the end of the chatter is kept, and an answer that grows beyond LONGEST_LINE is passed to
 * `onAnswer` unfinished.
 */
export class AnswerReader {
  #onAnswer: (line: string) => void;
  #chatter = new Tail();
  #line = "";
  #kind: "unknown" | "answer" | "chatter" = "unknown";
  #isAfterReturn = false;

  constructor(onAnswer: (line: string) => void) {
    this.#onAnswer = onAnswer;
  }

  /** The last few lines that the port has printed since its last answer. */
  get recentChatter(): string {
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

  /** Ignores all answers from now on. */
  stop(): void {
    this.#onAnswer = () => {};
  }

  #extendLine(piece: string): void {
    if (this.#isAfterReturn) {
      if (piece.trim() === "") return;
      // Discard the text before a carriage return as chatter. A terminal would overwrite it, as in a progress display.
      this.#kind = "chatter";
      this.endLine();
    }
    this.#line += this.#line === "" && this.#kind === "unknown" ? piece.trimStart() : piece;
    if (this.#line.length >= HEAD_LENGTH) this.#classify();
    if (this.#kind === "chatter") this.#chatter.add(this.#take());
    if (this.#line.length > LONGEST_LINE) {
      this.#kind = "chatter";
      this.#onAnswer(this.#take());
    }
  }

  #classify(): void {
    if (this.#kind === "unknown") this.#kind = ANSWER.test(this.#line.slice(0, HEAD_LENGTH)) ? "answer" : "chatter";
  }

  #take(): string {
    const line = this.#line;
    this.#line = "";
    return line;
  }
}

export function surplusError(line: string): PortError {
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
    : "Print plain decimals, separated by spaces. After a name, text must be in double quotes.";
  throw new PortError("malformed", `The answer holds something that is not a number. ${cure}`, {
    request,
    output: excerpt(field),
  });
}

/** Parses the value of a `name=value` word in a summary. It is JSON, except that numbers such as `nan` are allowed. */
function readResult(text: string, request: Request): Json {
  if (!NON_NUMERIC_JSON.test(text)) return readNumber(text, request);
  const respelled = text.replace(SCALAR, (word) =>
    NON_NUMERIC_JSON.test(word) ? word : JSON.stringify(jsonNumber(readNumber(word, request))),
  );
  try {
    return JSON.parse(respelled);
  } catch {
    const message = "A further result is not JSON. Write it with no spaces, and a space in a string as \\u0020.";
    throw new PortError("malformed", message, { request, output: excerpt(text) });
  }
}

/** Parses a field's example value in the answer to `fields`. One that is not JSON is taken as a string. */
function readDefault(text: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const [ZERO, NINE] = [..."09"].map((digit) => digit.charCodeAt(0));

/**
 * The fast path: parses a line of decimals that are separated by single spaces. Returns undefined for any other line.
 * Most numbers in a check are short integers, and this reads those several times as fast as `Number` does.
 */
function readDecimals(line: string, most: number): Float64Array | undefined {
  // With only these characters, `Number` cannot take a word for hex, binary or "Infinity".
  if (!/^ok( [ \d.eE+-]*)?$/.test(line)) return undefined;
  const numbers = new Float64Array(most);
  let count = 0;
  for (let start = 3; start < line.length; count++) {
    const isNegative = line[start] === "-";
    const from = isNegative ? start + 1 : start;
    let at = from;
    let whole = 0;
    for (let code = line.charCodeAt(at); code >= ZERO && code <= NINE; code = line.charCodeAt(++at)) {
      whole = 10 * whole + (code - ZERO);
    }
    const space = line[at] === " " ? at : line.indexOf(" ", at);
    const end = space < 0 ? line.length : space;
    const isWhole = at > from && at - from <= 15 && (at === end || (at + 2 === end && line.startsWith(".0", at)));
    const value = isWhole ? (isNegative ? -whole : whole) : Number(line.slice(start, end));
    if (end === start || count === most || Number.isNaN(value)) return undefined;
    numbers[count] = value;
    start = end + 1;
  }
  return count === most ? numbers : numbers.slice(0, count);
}

/** Parses an answer word by word. It is the fallback for a line that `readDecimals` cannot read. */
function readWordsSlowly(line: string, request: Request, most: number): Float64Array {
  const [first, ...fields] = line.trim().split(/\s+/, most + 2);
  if (first === "unsupported" && fields.length > 0) {
    const message = "The adapter cannot serve this request, and says why.";
    throw new PortError("unsupported", message, { request, output: excerpt(line), hasReason: true });
  }
  if (first === "unsupported") throw unsupportedError(request);
  if (first === "error") {
    throw new PortError("error", "The port answered with an error.", { request, output: excerpt(line) });
  }
  return new Float64Array(fields.map((field) => readNumber(field, request)));
}

/** Parses an answer line. Throws a `PortError` if the line is not a valid answer to the request. */
export function readAnswer(line: string, request: Request): Answer {
  if (line.length > LONGEST_LINE) {
    throw new PortError("malformed", `The answer runs past ${LONGEST_LINE} characters without a newline.`, { request });
  }
  const most = Math.min(maxAnswerLength(request), line.length);
  const mayHaveNames = (request.name === "summarize" || request.name === "fields") && line.startsWith("ok");
  const words = (mayHaveNames && line.includes("=") && line.match(NAMED)?.map((word) => word.trim())) || [];
  const plain = words.length > 0 ? line.replace(NAMED, "") : line;
  const numbers = readDecimals(plain, most) ?? readWordsSlowly(plain, request, most);
  requireLength(request, numbers.length);
  const badName = words.find((word) => !isName(word.split("=")[0]));
  if (badName) {
    const message = `The answer has a name that the protocol cannot carry. Rename it. ${NAME_RULE}`;
    throw new PortError("malformed", message, { request, output: excerpt(badName) });
  }
  const read = request.name === "fields" ? readDefault : (text: string) => readResult(text, request);
  const answer = withNamed(numbers, parseNamed(words, read));
  const inexact = words.find((word) => word.replace(/.*?=/, "").match(SCALAR)?.some(losesDigits));
  return inexact ? Object.assign(answer, { inexactName: inexact.split("=")[0] }) : answer;
}

export function readReply(line: string, request: Request): Reply {
  try {
    return readAnswer(line, request);
  } catch (error) {
    if (error instanceof PortError) return error;
    throw error;
  }
}
