import { type Ask, PortError, type Trouble } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import type { Place } from "../result.ts";
import type { Verdict } from "../verdict.ts";

/** How one case falls short of `exact`. */
export interface Flaw {
  readonly verdict: Verdict;
  readonly stage: Place;
  readonly message: string;
  /** A better message, should the fault prove to be one of delivery. */
  readonly ifDelivery?: string;
  /** Set where a delay is off by more than a thousandth. */
  readonly gross?: boolean;
  /** What shows it, the deciding request last. */
  readonly requests: readonly Request[];
  /** Where the last answer first departs. */
  readonly index?: number;
  readonly expected?: ArrayLike<number>;
  readonly actual?: ArrayLike<number>;
  /** Set where the answer itself shows the cause. */
  readonly cause?: string;
  /** Set where there was no usable answer. */
  readonly trouble?: Trouble;
  readonly output?: string;
}

export type Judgement = Promise<Flaw | undefined>;

/** Asks a port about one case. Like a law, it sends its requests before it awaits one. */
export type Judge<R extends Request = Request> = (ask: Ask, request: R) => Judgement;

export function deciding(flaw: Flaw): Request {
  return flaw.requests[flaw.requests.length - 1];
}

export function flawOf({ trouble, message, details }: PortError): Flaw {
  const { request, before = [], output, cause } = details;
  const verdict = ["unsupported", "surplus", "broken"].includes(trouble) ? "unchecked" : "wrong";
  return { verdict, stage: "answer", message, requests: request ? [...before, request] : [], trouble, output, cause };
}

/** Whether the conversation is beyond saving, or the error is not the port's at all. */
function isFatal(error: unknown): boolean {
  return !(error instanceof PortError) || error.trouble === "surplus" || error.trouble === "broken";
}

/** Only wants an answer. */
export const answersAtAll: Judge = async (ask, request) => void (await ask(request));

/** Gives nothing where the port gave no usable answer. */
export function unlessTrouble<T>(step: Promise<T>): Promise<T | undefined> {
  return step.catch((error) => (isFatal(error) ? Promise.reject(error) : undefined));
}

/** Takes a missing answer as a flaw, and throws what is fatal. */
export function asFlaw(error: unknown): Flaw {
  if (isFatal(error)) throw error;
  return flawOf(error as PortError);
}

export function attempt(judge: Judge, ask: Ask, request: Request): Judgement {
  return judge(ask, request).catch(asFlaw);
}
