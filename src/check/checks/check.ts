import type { Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import type { DrawProfile } from "../judge/profile.ts";
import type { Settings } from "../plan/options.ts";
import type { Selectable, Selection } from "../plan/selection.ts";
import type { Observations } from "./observations.ts";

/** What a check's cases may depend on. */
export interface CaseContext {
  readonly settings: Settings;
  readonly profile: DrawProfile;
  /** What the checks of earlier phases found out about the port. */
  readonly seen: Observations;
  /** Whether the port can be started afresh. */
  readonly restarts: boolean;
  readonly selection: Selection;
}

/**
 * The checks run in three phases. Each begins once every case of the one before is judged, and the last restarts the
 * port.
 */
export const PHASES = ["main", "chance", "second start"] as const;

export interface Check extends Selectable {
  readonly title: string;
  readonly phase?: (typeof PHASES)[number];
  /**
   * Set for a test of chance on runs in which nothing blocks. Its failure points to the draws, or to how they are used.
   */
  readonly testsDraws?: boolean;
  /** Set where it asks only for `random`, which no recording holds. */
  readonly needsRandom?: boolean;
  /** Set where the reference has no case for it, so that it runs on no port: the reason. */
  readonly whyAbsent?: string;
  /** Gives the reason where it does not apply to this port. */
  readonly skip?: (context: CaseContext) => string | false;
  /** Its test cases. Most are generated one at a time, so that memory does not grow with their number. */
  readonly cases: (context: CaseContext) => Iterable<Case>;
  /** Set where its cases are pairs of runs that differ in one field: those pairs. */
  readonly pairs?: (context: CaseContext) => Request[][];
}

export function whySkipped({ whyAbsent, skip }: Check, context: CaseContext): string | false {
  return whyAbsent ?? skip?.(context) ?? false;
}
