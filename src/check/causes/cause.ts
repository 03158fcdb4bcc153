import type { Request } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";
import type { Variant } from "../judge/variant.ts";
import type { PartId } from "../report.ts";

export interface Cause {
  /** Stable: reports carry it. A description has none. */
  readonly id?: string;
  /** What the port's answers show, then what the reference does instead. */
  readonly message: string;
  /** Set where the cause lies in one part, whichever part its witness was found in. */
  readonly part?: PartId;
}

/** A cause that predicts the port's answers. Any one of its variants may be the port's. */
export interface ModelCause extends Cause {
  readonly variants: readonly Variant[];
}

/** A cause that shows on certain requests, however the port fails on them, and not once the guard is applied for it. */
export interface GuardCause extends Cause {
  readonly id: string;
  readonly covers: (request: Request) => boolean;
  /** What makes such a request an ordinary one. */
  readonly change: (request: Request) => object;
  /** Set where only a missing answer counts, and not a wrong one. */
  readonly needsRefusal?: boolean;
}

/** What an experiment may do with the port. */
export interface Bench {
  readonly restarts: boolean;
  /** A request that was answered before is not sent again. */
  askAll(...requests: Request[]): Promise<Float64Array[]>;
  /** The same, on a process that has been asked nothing yet. */
  askAfresh(...requests: Request[]): Promise<Float64Array[]>;
}

/** A cause that takes its own requests to prove. */
export interface ExperimentCause extends Cause {
  /** Set where it is tried for a failure that is `close`. Any other is tried for one that is `wrong`. */
  readonly isOfRounding?: boolean;
  /** The parts in which such a failure may have been located. "state" is for a run that depends on earlier ones. */
  readonly triedFor: readonly (PartId | "state")[];
  /** Set where the cause can be built into the model. */
  readonly variant?: Variant;
  /** Set for a fault in how numbers are held, read or printed, which touches every part. */
  readonly isOfNoPart?: boolean;
  /** It may give a failure in place of `true`, where its own requests show the cause better than the witness. */
  readonly proves: (port: Bench, failure: Failure) => Promise<boolean | Failure>;
}

/** holcheck never sees a port's code, so the message says only what the answers fit. `words` go on from there. */
export function modelCause(id: string, words: string, ...variants: Variant[]): ModelCause {
  return { id, message: `The answers fit a port that ${words}`, variants };
}
