// What every kind of port has in common.
import type { Named } from "./named.ts";
import { answerLengths, formatRequest, maxAnswerLength, type Request } from "./request.ts";
import { excerpt } from "./text.ts";

/**
 * Why a request got no usable answer.
 * - `error`, `malformed`, `side-effect`, `unsupported`: this answer is lost, and the port goes on.
 * - `crash`, `hang`, `killed`: the process is gone. `killed` is by a signal from outside.
 * - `skipped`: the port left this answer out, so that later answers were taken for earlier ones.
 * - `surplus`, `broken`: the conversation does not work, and no answer of this process can be trusted.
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

export function endsProcess(errorKind: PortErrorKind | undefined): boolean {
  return errorKind === "crash" || errorKind === "killed";
}

/** Causes that show in how a port behaves, beside its answers. */
export const CHANGES_INPUT = "changes-input";
export const FAILS_AT_EXIT = "fails-at-exit";
export const NOT_PORTED = "not-ported";

/** The plain numbers of an answer, in their order. */
export type Answer = Float64Array & {
  /** The further results of a summary. For `fields`: each further field, with its default. */
  readonly named?: Named;
};

export function withNamed(numbers: Float64Array, named: Named = {}): Answer {
  return Object.keys(named).length > 0 ? Object.assign(numbers, { named }) : numbers;
}

export interface Details {
  readonly request?: Request;
  /** Requests that must come first for the error to show. */
  readonly before?: readonly Request[];
  /** The port's own words. They stay out of the message, so that reports can set them apart. */
  readonly output?: string;
  readonly cause?: string;
  /** The answer itself, where only a side effect spoils it. */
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

/** A request that the port was never asked. That says nothing of the port. */
export class NotSent extends Error {
  /** Whether the options leave it out. If not, the check that wanted it is unfinished. */
  readonly isLeftOut: boolean;

  constructor(reason: string, isLeftOut = false) {
    super(reason);
    this.isLeftOut = isLeftOut;
  }
}

/** An error of a port, with its request and the port's output, where there is no report to hold them. */
export function describeError({ message, details: { request, output } }: PortError): string {
  const shown = request ? [`request: ${excerpt(formatRequest(request))}`] : [];
  // The bar keeps a CI runner from reading a port's line as a command.
  const words = output ? output.split("\n").map((line) => `| ${line}`) : [];
  return [message, ...shown, ...words].join("\n");
}

/** Gives the numbers of the answer. Rejects with a `PortError` where the port gives none that is usable. */
export type Ask = (request: Request) => Promise<Answer>;

export type Reply = Answer | PortError;

/** One life of a port. */
export interface Connection {
  /** Sends requests, and hands on the replies in order. Gives what ended this life, if it ended before the last. */
  exchange(requests: readonly Request[], onReply: (reply: Reply) => void): Promise<PortError | undefined>;
  /** Ends it. Gives a `crash`, `hang` or `killed` if it ended badly, and throws if it said more than it was asked. */
  close(): Promise<PortError | undefined>;
  /** Ends it at once. */
  kill(): Promise<void>;
}

export interface Port {
  /** Rejects with a `PortError` where the port does not start. */
  connect(): Promise<Connection>;
  /** Whether each connection starts with no memory of the last. */
  readonly restarts: boolean;
  /** Whether a connection serves one exchange only, so that each round of requests costs a start. */
  readonly isBatch?: boolean;
  /** How many of these requests may go into the next round. By default, all. */
  roomFor?(requests: readonly Request[]): number;
  /** What each connection has been asked by the time it is handed over. */
  readonly greeting?: Request;
  /** How many processes it has started. */
  readonly starts: number;
}

export function unsupported(request: Request): PortError {
  return new PortError("unsupported", `The port does not support \`${request.name}\`.`, { request, cause: NOT_PORTED });
}

/** Throws unless an answer of this length fits the request. */
export function requireLength(request: Request, length: number): void {
  const lengths = answerLengths(request);
  const most = maxAnswerLength(request);
  const mayVary = most > Math.max(...lengths);
  if (mayVary ? length <= most : lengths.includes(length)) return;
  const seen = length > most ? "too many" : length;
  const needs = mayVary ? `at most ${most}` : lengths.join(" or ");
  const message = `The answer has ${seen} number${seen === 1 ? "" : "s"}, where it needs ${needs}.`;
  throw new PortError("malformed", message, { request });
}
