import { answerLengths, type Request } from "./request.ts";

/**
 * - `crash`, `hang`: the process is gone. Requests behind the fatal one are `dropped`.
 * - `error`, `malformed`, `side-effect`, `unsupported`: this answer is lost, and the port goes on.
 * - `surplus`, `broken`: no answer of this process can be trusted.
 */
export type Trouble =
  "crash" | "hang" | "dropped" | "error" | "malformed" | "side-effect" | "unsupported" | "surplus" | "broken";

export interface Details {
  readonly request?: Request;
  /** Requests that must come first for the trouble to show. */
  readonly before?: readonly Request[];
  /** The port's own words. They stay out of the message, so that reports can set them apart. */
  readonly output?: string;
  readonly cause?: string;
}

/** Why a request got no usable answer. */
export class PortError extends Error {
  readonly trouble: Trouble;
  readonly details: Details;

  constructor(trouble: Trouble, message: string, details: Details = {}) {
    super(message);
    this.trouble = trouble;
    this.details = details;
  }
}

export type Ask = (request: Request) => Promise<Float64Array>;

/** One life of a port. Requests may be sent ahead of their answers, and are answered in order. */
export interface Connection {
  readonly ask: Ask;
  /** Ends it. Gives a warning if it ended badly, and throws if it said more than it was asked. */
  close(): Promise<string | undefined>;
  /** Ends it at once. */
  kill(): Promise<void>;
}

export interface Port {
  connect(): Promise<Connection>;
  /** Whether each connection starts with no memory of the last. */
  readonly restarts: boolean;
  /** What each connection has been asked by the time it is handed over. */
  readonly greeting?: Request;
}

export function unsupported(request: Request): PortError {
  const message = `The port does not support \`${request.name}\`. Only \`random\` is optional.`;
  return new PortError("unsupported", message, { request });
}

/** Throws unless an answer of this length fits the request. */
export function requireLength(request: Request, length: number): void {
  const lengths = answerLengths(request);
  if (lengths.includes(length)) return;
  const seen = length > Math.max(...lengths) ? "too many" : length;
  const message = `The answer has ${seen} number${seen === 1 ? "" : "s"}, where it needs ${lengths.join(" or ")}.`;
  throw new PortError("malformed", message, { request });
}
