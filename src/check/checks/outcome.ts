// The raw results of running the checks. The verdict, the explanation and the report are all made from it.
import type { FunctionName } from "../../model/functions.ts";
import type { Request } from "../../port/request.ts";
import type { Case } from "../judge/case.ts";
import type { JudgingContext } from "../judge/context.ts";
import type { Failure } from "../judge/failure.ts";
import type { Selection } from "../plan/selection.ts";
import type { Verdict } from "../verdict.ts";
import type { Coverage } from "./coverage.ts";
import type { FailedCase } from "./failure-log.ts";

/** The running totals of one check. */
export interface Tally {
  verdict: Verdict;
  cases: number;
  /** False if some case was never judged, because the run stopped or its function had crashed or hung. */
  isFinished: boolean;
  /** If the check does not apply to this port, the reason. */
  skipped?: string;
  seconds: number;
}

export type RecordedResult = Pick<Failure, "verdict" | "largestDifference">;

export interface Outcome {
  readonly judging: JudgingContext;
  readonly tallies: ReadonlyMap<string, Tally>;
  readonly failed: readonly FailedCase[];
  readonly coverage: Coverage;
  /** The functions that had at least one answer compared with the reference. */
  readonly compared: ReadonlySet<string>;
  /** The result of every case of a recording. `failed` keeps only some of the failures. */
  readonly recorded: ReadonlyMap<Request, RecordedResult>;
  /** The extra config fields that the recording has and the port does not list. */
  readonly missingFields: readonly string[];
  /** For each cause that --allow names, the test cases that were not sent because of it. */
  readonly leftOut: ReadonlyMap<string, readonly Case[]>;
  /**
   * The functions that did not print their samples back after the result, so holcheck cannot tell if they modify them.
   */
  readonly withoutEcho: ReadonlySet<FunctionName>;
  readonly warnings: readonly string[];
  /** Whether a request from --replay still failed, so that no check ran. */
  readonly isReplayOnly: boolean;
  /** The protocol error that stopped the run early, if any, such as more answers than requests. */
  readonly stoppedBy?: FailedCase;
  /** Set if a process of the port gave all its answers, and then crashed or exited with a status other than 0. */
  readonly failedAtExit?: FailedCase;
}

export function talliesFor(selection: Selection, isFinished: boolean): Map<string, Tally> {
  return new Map([...selection.keys()].map((id) => [id, { verdict: "exact", cases: 0, isFinished, seconds: 0 }]));
}
