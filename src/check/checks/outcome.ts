// What running the checks leaves behind. The verdict, the explanation and the report are all made from it.
import type { FunctionName } from "../../model/functions.ts";
import type { Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import type { Standard } from "../judge/standard.ts";
import type { Selection } from "../plan/selection.ts";
import type { Verdict } from "../verdict.ts";
import type { Coverage } from "./coverage.ts";
import type { FailedCase } from "./failure-log.ts";

/** How one check has gone so far. */
export interface Tally {
  verdict: Verdict;
  cases: number;
  /** False where a case was not judged, because the run stopped or a function was asked no more. */
  isFinished: boolean;
  /** Why it does not apply. */
  skipped?: string;
  seconds: number;
}

export interface Outcome {
  readonly standard: Standard;
  readonly tallies: ReadonlyMap<string, Tally>;
  readonly failed: readonly FailedCase[];
  readonly coverage: Coverage;
  /** The functions of which an answer was compared with the reference. */
  readonly compared: ReadonlySet<string>;
  /** How each case of a recording went. */
  readonly recorded: ReadonlyMap<Request, Verdict>;
  /** For each allowed cause, the cases that it left out. */
  readonly leftOut: ReadonlyMap<string, readonly Case[]>;
  /** The statistics of which an answer came without its samples. */
  readonly withoutEcho: ReadonlySet<FunctionName>;
  readonly warnings: readonly string[];
  /** Whether a stored request failed, so that no check ran. */
  readonly isReplayOnly: boolean;
  /** What broke the conversation. */
  readonly stoppedBy?: FailedCase;
  /** The first process that gave all its answers and then ended badly. */
  readonly failedAtExit?: FailedCase;
}

export function talliesFor(selection: Selection, isFinished: boolean): Map<string, Tally> {
  return new Map([...selection.keys()].map((id) => [id, { verdict: "exact", cases: 0, isFinished, seconds: 0 }]));
}
