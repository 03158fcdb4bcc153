// The shape of a check: a named group of test cases that gets one result in the report. table.ts lists the checks.
import type { Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import type { DrawProfile } from "../judge/profile.ts";
import type { Settings } from "../plan/options.ts";
import type { Selectable, Selection } from "../plan/selection.ts";
import type { Observations } from "./observations.ts";

/** The inputs from which a check generates its cases. */
export interface CaseContext {
  readonly settings: Settings;
  readonly profile: DrawProfile;
  /** What the checks of earlier phases found out about the port. */
  readonly seen: Observations;
  /** True if the port can be restarted with no state left over. False for functions in this process. */
  readonly canReset: boolean;
  readonly selection: Selection;
}

/**
 * The checks run in three phases: comparisons and laws, then statistical tests, then a restart of the port. A phase
 * begins only when every case of the previous phase has been judged.
 */
export const PHASES = ["main", "statistical", "second start"] as const;

export interface Check extends Selectable {
  readonly title: string;
  readonly phase?: (typeof PHASES)[number];
  /**
   * True for a statistical test on runs in which no message waits for another. If it fails, the fault is in the port's
   * random draws or in how it uses them, and not in its delivery order.
   */
  readonly testsDraws?: boolean;
  /** True if this check sends only `random` requests. Recordings contain none. */
  readonly needsRandom?: boolean;
  /** Set if the reference (a recording) has no cases for this check. The check is skipped with this reason. */
  readonly whyAbsent?: string;
  /** Returns the reason to skip this check for this port, or false to run it. */
  readonly skip?: (context: CaseContext) => string | false;
  /** Returns the test cases. Most checks generate them lazily, so that memory does not grow with their number. */
  readonly cases: (context: CaseContext) => Iterable<Case>;
  /** If the cases are pairs of runs that differ in one field, returns those pairs, for `holcheck record`. */
  readonly pairs?: (context: CaseContext) => Request[][];
}

export function whySkipped({ whyAbsent, skip }: Check, context: CaseContext): string | false {
  return whyAbsent ?? skip?.(context) ?? false;
}
