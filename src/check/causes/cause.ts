import type { Request } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";
import type { Variant } from "../judge/variant.ts";
import type { PartId, Stage } from "../report.ts";
import type { Verdict } from "../verdict.ts";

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
  readonly stage?: Stage;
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
export interface Subject {
  readonly restarts: boolean;
  askAll(...requests: Request[]): Promise<Float64Array[]>;
  /** The same, on a process that has been asked nothing yet. */
  askAfresh(...requests: Request[]): Promise<Float64Array[]>;
}

/** A cause that takes its own requests to prove. It is tried for a failure of its verdict in its stages. */
export interface ExperimentCause extends Cause {
  readonly verdict: Verdict;
  readonly stages: readonly Stage[];
  /** Set for a fault of number text, which every part passes through. */
  readonly isOfNoPart?: boolean;
  /** It may give a failure in place of `true`, where its own requests show the cause better than the witness. */
  readonly proves: (port: Subject, failure: Failure) => Promise<boolean | Failure>;
}

export function modelCause(id: string, message: string, ...variants: Variant[]): ModelCause {
  return { id, message, variants };
}
