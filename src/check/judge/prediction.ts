import type { Draws } from "../../model/draws.ts";
import type { Trace } from "../../model/trace.ts";
import type { Request } from "../../port/request.ts";
import type { Failure } from "./failure.ts";
import type { DrawSource } from "./profile.ts";

/** A run's trace, which is each message's loss count and jitter draw, and how holcheck obtained it. */
export interface KnownTrace {
  readonly source: DrawSource;
  readonly trace: Trace;
  /** How far jitter draw `i` may be from the one that the port used. */
  readonly error: (i: number) => number;
  /**
   * Returns a new stream of the run's raw draws, for the simulator to run on. It is undefined if the trace was
   * inferred, or comes from a simulator that consumes its draws differently.
   */
  readonly draws?: () => Draws;
  /** The request whose answer the trace was computed from. It is empty for Go's draws. */
  readonly evidence: Request[];
  /** Set if the port's answer to that request was impossible, such as a draw of 2. */
  readonly failure?: Failure;
}

/** What a port should answer to `simulate`. */
export interface Prediction extends KnownTrace {
  readonly delays: Float64Array;
  /** The delays without head-of-line blocking: from sending to arrival. */
  readonly unblocked: Float64Array;
  /** The rounding tolerance of delay `i`. */
  readonly bound: (i: number) => number;
}
