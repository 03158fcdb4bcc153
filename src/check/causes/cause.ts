import type { Request } from "../../port/request.ts";
import type { Variant } from "../judge/variant.ts";
import type { Place } from "../result.ts";
import type { Session } from "../session.ts";

export interface Cause {
  /** Stable: reports carry it. */
  readonly id: string;
  /** What the port does, then what the reference does instead. */
  readonly message: string;
}

/** A cause that predicts the port's answers. Any one of its variants may be the port's. */
export interface ModelCause extends Cause {
  readonly variants: readonly Variant[];
}

/** A cause that shows on guarded inputs, however the port fails on them, and not once the guard is applied for it. */
export interface GuardCause extends Cause {
  /** The request with the guard applied. Nothing where the guard has no part in it. */
  readonly apply: (request: Request) => Request | undefined;
}

/** A cause that takes its own requests to prove. It stands for every failure in its stages. */
export interface ExperimentCause extends Cause {
  readonly stages: readonly Place[];
  readonly proves: (session: Session) => Promise<boolean>;
}

export function modelCause(id: string, message: string, ...variants: Variant[]): ModelCause {
  return { id, message, variants };
}
