// A cause is a known mistake in a port, such as "charges the whole round trip". A finding names a cause only once it is
// proved. The three kinds of cause here are each proved in their own way.
import type { Request } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";
import type { Variant } from "../judge/variant.ts";
import type { PartId } from "../report.ts";

/** The parts of a port that a run passes through after the generator, in order. */
export const RUN_PARTS: PartId[] = ["trip", "jitter", "retransmission", "delivery"];

export interface Cause {
  /**
   * The stable id in reports, such as "full-rtt". A cause that is only a description, as in descriptions.ts, has none.
   */
  readonly id?: string;
  /** The text of the finding: what the port's answers show, and then what the reference does instead. */
  readonly message: string;
  /** The part of a port that this mistake always belongs to. If set, it overrides the part that was suspected. */
  readonly part?: PartId;
}

/**
 * A cause that is proved by simulating it. Each variant is the simulator with one form of the mistake built in. The
 * cause is proved if any variant predicts the port's answers.
 */
export interface ModelCause extends Cause {
  readonly variants: readonly Variant[];
}

/**
 * A missing guard. A guard is the reference's rule for an odd input, such as "streams below 1 mean 1". The cause is
 * proved if a request with such an input fails, and the same request passes with an ordinary value.
 */
export interface GuardCause extends Cause {
  readonly id: string;
  /** Whether the request has an input that needs this guard. */
  readonly covers: (request: Request) => boolean;
  /** Returns the fields to change so that the request no longer needs the guard, such as `{ streams: 1 }`. */
  readonly change: (request: Request) => object;
  /** True if the guard is blamed only for an error or a crash, and never for a wrong number. */
  readonly onlyForErrors?: boolean;
}

/** The ways in which an experiment can send requests to the port. */
export interface PortAccess {
  /**
   * Whether a restart really clears the port's state. If false, `askAfresh` may still see the effects of earlier
   * requests.
   */
  readonly canReset: boolean;
  /** Returns the answers in order. A request that was sent before gets its cached answer. */
  askAll(...requests: Request[]): Promise<Float64Array[]>;
  /** Restarts the port, and then sends every request. */
  askAfresh(...requests: Request[]): Promise<Float64Array[]>;
}

/** A cause that is proved by sending requests made for the purpose, such as one run twice. */
export interface ExperimentCause extends Cause {
  /** True if the experiment is run for `close` failures. Otherwise it is run for `wrong` ones. */
  readonly explainsRounding?: boolean;
  /**
   * The experiment is run only for a failure in one of these parts. "state" stands for a run whose answer depends on
   * earlier requests.
   */
  readonly triedFor: readonly (PartId | "state")[];
  /** The simulator with this mistake built in, if it can be simulated. Later searches then expect the mistake. */
  readonly variant?: Variant;
  /** True if the mistake is not specific to one part of the port, such as a mistake in parsing or printing numbers. */
  readonly hasNoPart?: boolean;
  /**
   * Runs the experiment, and returns whether it proves the cause. If its own requests show the cause more clearly than
   * `failure` does, it returns their failure instead of `true`.
   */
  readonly proves: (port: PortAccess, failure: Failure) => Promise<boolean | Failure>;
}

/**
 * Makes a `ModelCause`. holcheck never sees a port's code, so the message claims only "The answers fit a port that",
 * followed by `words`.
 */
export function modelCause(id: string, words: string, ...variants: Variant[]): ModelCause {
  return { id, message: `The answers fit a port that ${words}`, variants };
}
