import type { Draws } from "../../model/draws.ts";
import type { Trace } from "../../model/trace.ts";
import type { Request } from "../../port/request.ts";
import type { Failure } from "./failure.ts";
import type { DrawSource } from "./profile.ts";

/** Each message's losses and jitter in one run, and how the checker knows them. */
export interface KnownTrace {
  readonly source: DrawSource;
  readonly trace: Trace;
  /** How far jitter draw `i` may be from the one that the port used. */
  readonly error: (i: number) => number;
  /** Set where the draws themselves are known, so that the simulator can run on them. */
  readonly draws?: () => Draws;
  /** The request whose answer gave the draws, where they are not Go's. */
  readonly evidence: Request[];
  /** Set where that answer was impossible, such as a draw of 2. */
  readonly failure?: Failure;
}

/** What a port should answer to `simulate`. */
export interface Prediction extends KnownTrace {
  readonly delays: Float64Array;
  readonly unblocked: Float64Array;
  /** How far rounding may move delay `i`. */
  readonly bound: (i: number) => number;
}
