import { NotSent, PortError, type PortErrorKind } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import type { PartId } from "../report.ts";
import type { Verdict } from "../verdict.ts";
import type { DrawSource } from "./profile.ts";

/**
 * The input that made the port stop following its identified generator: the run's "seed", or a "setting" (its loss
 * rate, jitter or count).
 */
export type Departure = "seed" | "setting";

/** The fields that every kind of `Failure` has. */
interface FailureBase {
  readonly verdict: Verdict;
  readonly message: string;
  /** The requests that reproduce the failure. The last one is the request that fails. */
  readonly requests: readonly Request[];
  /** The port's answer to the last request, if it gave one. */
  readonly actual?: ArrayLike<number>;
  /** The index of the first wrong number in that answer, if one number can be blamed. */
  readonly index?: number;
  /** The part of the port at fault, if that is known without more requests, as from a broken law of delivery. */
  readonly part?: PartId;
  /** The id of the cause, such as "number-text", if that is known without more requests. */
  readonly cause?: string;
  /** True if the outcome depends on more than the request: on earlier requests, or on which process answers. */
  readonly isStateBug?: boolean;
  /** Set if the port took other random draws for this run than it usually does. */
  readonly departure?: Departure;
  /** For a near miss against a recording: the largest error in a recorded delay, in ms. Used to suggest --tolerance. */
  readonly largestDifference?: number;
  /** Set only if `kind` is "error". It is declared here so that `failure.errorKind === "crash"` needs no narrowing. */
  readonly errorKind?: PortErrorKind;
}

/** The port answered, and a number in its answer is not the expected one. */
export interface Mismatch extends FailureBase {
  readonly kind: "mismatch";
  /** It is 0 if the answers differ only in length. */
  readonly index: number;
  readonly expected: ArrayLike<number>;
  readonly actual: ArrayLike<number>;
  /** If `expected` and `actual` hold only a slice of the answer: the index in the answer at which it starts. */
  readonly start?: number;
  /** For a statistic: the name of each value, such as "p99". */
  readonly names?: readonly string[];
  /** True if `expected` comes from the port's own earlier answers, and not from the reference. */
  readonly isAgainstItself?: boolean;
  /** For a run: the rounding tolerance of delay `i`. */
  readonly bound?: (i: number) => number;
  /** For a run: which random draws `expected` was computed from. */
  readonly source?: DrawSource;
}

/** The port answered, and its answer breaks a rule that gives no expected value, such as "a draw is in [0, 1)". */
interface Violation extends FailureBase {
  readonly kind: "violation";
}

/** The request ended in a `PortError`, such as a crash, or was never sent. */
interface NoAnswer extends FailureBase {
  readonly kind: "error" | "unsent";
  /** What the port printed. */
  readonly output?: string;
}

/** How one test case falls short of `exact`. */
export type Failure = Mismatch | Violation | NoAnswer;

/** Resolves to the failure, or to undefined if the port passes. */
export type Judgement = Promise<Failure | undefined>;

/** The errors whose verdict is `unchecked` and not `wrong`, since they do not show that the port miscalculates. */
const INCONCLUSIVE_ERRORS: readonly PortErrorKind[] = ["unsupported", "surplus", "broken"];

/** Returns the request that fails. Any before it in `requests` only set the failure up. */
export function failingRequest({ requests }: Failure): Request {
  return requests[requests.length - 1];
}

export function toFailure({ errorKind, message, details }: PortError): Failure {
  const { request, before = [], output, cause } = details;
  const verdict = INCONCLUSIVE_ERRORS.includes(errorKind) ? "unchecked" : "wrong";
  return { kind: "error", verdict, message, requests: request ? [...before, request] : [], errorKind, output, cause };
}

/** Resolves to undefined if `step` rejects because a request was not sent or got no usable answer. */
export function ignorePortError<T>(step: Promise<T>): Promise<T | undefined> {
  return step.catch((error) =>
    error instanceof PortError || error instanceof NotSent ? undefined : Promise.reject(error),
  );
}
