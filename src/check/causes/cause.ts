// A cause is a known mistake in a port, such as "charges the whole round trip". Each of the three kinds here is proved
// in its own way before a finding names it.
import type { Request } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";
import type { Variant } from "../judge/variant.ts";
import type { PartId } from "../report.ts";

/** The parts of a port that a run passes through after the generator, in order. */
export const RUN_PARTS: PartId[] = ["trip", "jitter", "retransmission", "delivery"];

export interface Cause {
  /** The id in reports, which never changes. A fault that is only described in words has none. */
  readonly id?: string;
  /** The text of the finding: what the port's answers show, and then what the reference does instead. */
  readonly message: string;
  /** Set where this mistake always lies in one part of a port, even if the failing request pointed to another. */
  readonly part?: PartId;
}

/**
 * A cause that is proved by simulating it. A variant is the simulator with the mistake built in, in one of the forms
 * that the mistake can take. The cause is named if any variant gives the port's answers.
 */
export interface ModelCause extends Cause {
  readonly variants: readonly Variant[];
}

/**
 * A missing guard, such as the rule that streams below 1 mean 1. It is named where a request with such a value fails in
 * any way, and the same request passes with an ordinary value.
 */
export interface GuardCause extends Cause {
  readonly id: string;
  readonly covers: (request: Request) => boolean;
  /** The fields to change so that the request no longer needs the guard, such as `{ streams: 1 }`. */
  readonly change: (request: Request) => object;
  /** Set where the guard is blamed only for an error or a crash, and never for a wrong number. */
  readonly needsRefusal?: boolean;
}

/** The ways in which an experiment can send requests to the port. */
export interface PortAccess {
  readonly restarts: boolean;
  /** Gives the answers in order. For a request that was answered before, it gives that answer and sends nothing. */
  askAll(...requests: Request[]): Promise<Float64Array[]>;
  /** Restarts the port, and then sends every request. */
  askAfresh(...requests: Request[]): Promise<Float64Array[]>;
}

/** A cause that is proved by sending requests made for the purpose, such as one run twice. */
export interface ExperimentCause extends Cause {
  /** Set where the experiment is run for a `close` failure. Otherwise it is run for a `wrong` one. */
  readonly explainsRounding?: boolean;
  /**
   * The experiment is run only for a failure in one of these parts. "state" stands for a run whose answer depends on
   * earlier requests.
   */
  readonly triedFor: readonly (PartId | "state")[];
  /** Set where the simulator can imitate the mistake, so that the search for further faults can allow for it. */
  readonly variant?: Variant;
  /** Set for a fault in how numbers are held, read or printed, which touches every part. */
  readonly hasNoPart?: boolean;
  /**
   * Runs the experiment. Where its own requests show the cause more clearly than the failing case did, it gives their
   * failure in place of `true`.
   */
  readonly proves: (port: PortAccess, failure: Failure) => Promise<boolean | Failure>;
}

/** holcheck never sees a port's code, so each message begins "The answers fit a port that", and `words` finish it. */
export function modelCause(id: string, words: string, ...variants: Variant[]): ModelCause {
  return { id, message: `The answers fit a port that ${words}`, variants };
}
