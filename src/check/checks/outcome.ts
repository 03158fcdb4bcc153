// What running the checks leaves behind. The verdict, the explanation and the report are all made from it.
import type { FunctionName } from "../../model/functions.ts";
import type { Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import type { JudgingContext } from "../judge/context.ts";
import type { Selection } from "../plan/selection.ts";
import type { Verdict } from "../verdict.ts";
import type { Coverage } from "./coverage.ts";
import type { FailedCase } from "./failure-log.ts";

/** How one check has gone so far. */
export interface Tally {
  verdict: Verdict;
  cases: number;
  /** False where some case was never judged, because the run stopped or its function had crashed or hung. */
  isFinished: boolean;
  /** Set where the check does not apply to this port: the reason. */
  skipped?: string;
  seconds: number;
}

export interface Outcome {
  readonly judging: JudgingContext;
  readonly tallies: ReadonlyMap<string, Tally>;
  readonly failed: readonly FailedCase[];
  readonly coverage: Coverage;
  /** The functions of which an answer was compared with the reference. */
  readonly compared: ReadonlySet<string>;
  /** How each case of a recording went. */
  readonly recorded: ReadonlyMap<Request, Verdict>;
  /** For each cause that --allow names, the test cases that were not sent because of it. */
  readonly leftOut: ReadonlyMap<string, readonly Case[]>;
  /** The functions that did not print their samples after an answer. */
  readonly withoutEcho: ReadonlySet<FunctionName>;
  readonly warnings: readonly string[];
  /** Whether a request from --replay still failed, so that no check ran. */
  readonly isReplayOnly: boolean;
  /** Set where holcheck and the port could no longer talk, as after a surplus answer. */
  readonly stoppedBy?: FailedCase;
  /** The first process that gave all its answers and then ended badly. */
  readonly failedAtExit?: FailedCase;
}

export function talliesFor(selection: Selection, isFinished: boolean): Map<string, Tally> {
  return new Map([...selection.keys()].map((id) => [id, { verdict: "exact", cases: 0, isFinished, seconds: 0 }]));
}
