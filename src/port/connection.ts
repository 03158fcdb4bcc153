// The interfaces and errors shared by every kind of port: a process on a pipe, a batch process, or plain functions.
import type { ByName } from "./named.ts";
import { answerLengths, formatRequest, maxAnswerLength, type Request } from "./request.ts";
import { excerpt } from "./text.ts";

/**
 * Why a request got no usable answer.
 * - `error`, `malformed`, `side-effect`, `unsupported`: this request failed, but the port keeps running.
 * - `crash`, `hang`, `killed`: the process is gone. `killed` means by a signal from outside.
 * - `skipped`: the port left this answer out, so later answers were matched to the wrong requests.
 * - `surplus` (more answers than requests), `broken`: the protocol failed, and no answer can be trusted.
 */
export type PortErrorKind =
  | "error"
  | "malformed"
  | "side-effect"
  | "unsupported"
  | "crash"
  | "hang"
  | "killed"
  | "skipped"
  | "surplus"
  | "broken";

export function isCrashOrKill(errorKind: PortErrorKind | undefined): boolean {
  return errorKind === "crash" || errorKind === "killed";
}

/** Ids of known bugs ("causes") that show in a port's behaviour, and not in the values that it returns. */
export const CHANGES_INPUT = "changes-input";
export const FAILS_AT_EXIT = "fails-at-exit";
export const NOT_PORTED = "not-ported";

/** The unnamed numbers of an answer, in order. */
export type Answer = Float64Array & {
  /**
   * The extra values that a modified simulator has in its summary. For a `fields` request: each extra field, with its
   * default.
   */
  readonly named?: ByName;
  /** The name of an extra summary value that has an integer too large for a double to hold, if there is one. */
  readonly inexactName?: string;
};

export function withNamed(numbers: Float64Array, named: ByName = {}): Answer {
  return Object.keys(named).length > 0 ? Object.assign(numbers, { named }) : numbers;
}

export interface Details {
  readonly request?: Request;
  /** Requests that must be sent before `request` to reproduce the error. */
  readonly before?: readonly Request[];
  /** Text that the port printed. It is kept out of the message, so that reports can show it separately. */
  readonly output?: string;
  readonly cause?: string;
  /** True if the port answered `unsupported` with a reason. It has the function, but cannot serve this request. */
  readonly hasReason?: boolean;
  /** The answer, if the only problem is a side effect, such as modifying the input. */
  readonly answer?: Answer;
}

export class PortError extends Error {
  readonly errorKind: PortErrorKind;
  readonly details: Details;

  constructor(errorKind: PortErrorKind, message: string, details: Details = {}) {
    super(message);
    this.errorKind = errorKind;
    this.details = details;
  }
}

/** The rejection for a request that was never sent. It is not the port's fault. */
export class NotSent extends Error {
  /** True if the options exclude the request. If false, the check that needed it counts as unfinished. */
  readonly isLeftOut: boolean;

  constructor(reason: string, isLeftOut = false) {
    super(reason);
    this.isLeftOut = isLeftOut;
  }
}

/** Returns the lines that show an error's request, and what the port printed. */
export function errorDetailLines({ details: { request, output } }: PortError): string[] {
  const shown = request ? [`request: ${excerpt(formatRequest(request))}`] : [];
  // The `|` prefix stops a CI runner from treating a line of the port's output as a workflow command.
  const words = output ? output.split("\n").map((line) => `| ${line}`) : [];
  return [...shown, ...words];
}

/** Formats a `PortError` with its request and the port's output, for callers that have no report. */
export function describeError(error: PortError): string {
  return [error.message, ...errorDetailLines(error)].join("\n");
}

/** Sends one request, and resolves to its answer. Rejects with a `PortError` if there is no usable answer. */
export type Ask = (request: Request) => Promise<Answer>;

export type Reply = Answer | PortError;

/** A connection to a running port, from its start to its exit. */
export interface Connection {
  /** Sends requests, and calls `onReply` for each in order. Returns an error if the connection ends before the last. */
  exchange(requests: readonly Request[], onReply: (reply: Reply) => void): Promise<PortError | undefined>;
  /** Lets the port exit. Returns a `crash`, `hang` or `killed` error if it exits badly. Throws on an extra answer. */
  close(): Promise<PortError | undefined>;
  /** Kills the port at once. */
  kill(): Promise<void>;
}

export interface Port {
  /** Starts the port. Rejects with a `PortError` if it does not start. */
  connect(): Promise<Connection>;
  /** True if each connection starts with no state from the previous one. */
  readonly canReset: boolean;
  /** True if each `exchange` starts a new process (--batch). */
  readonly isBatch?: boolean;
  /** Returns how many of these requests may go in the next `exchange`. If absent, there is no limit. */
  roomFor?(requests: readonly Request[]): number;
  /** The request that `connect` has already sent on each connection, to test the protocol. */
  readonly greeting?: Request;
  /** How many processes this port has started. */
  readonly starts: number;
}

export function unsupportedError(request: Request): PortError {
  return new PortError("unsupported", `The port does not support \`${request.name}\`.`, { request, cause: NOT_PORTED });
}

/** Throws unless an answer of this length fits the request. */
export function requireLength(request: Request, length: number): void {
  const lengths = answerLengths(request);
  const max = maxAnswerLength(request);
  const mayVary = max > Math.max(...lengths);
  if (mayVary ? length <= max : lengths.includes(length)) return;
  const seen = length > max ? "too many" : length;
  const needs = mayVary ? `at most ${max}` : lengths.join(" or ");
  const message = `The answer has ${seen} number${seen === 1 ? "" : "s"}, where it needs ${needs}.`;
  throw new PortError("malformed", message, { request });
}
