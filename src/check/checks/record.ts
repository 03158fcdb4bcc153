// What running the checks leaves behind. The verdict, the explanation and the report are all made from it.
import type { FunctionName } from "../../model/functions.ts";
import type { Request } from "../../port/request.ts";
import type { Standard } from "../judge/failure.ts";
import type { Settings } from "../options.ts";
import type { Selection } from "../select.ts";
import type { Verdict } from "../verdict.ts";
import type { Coverage } from "./coverage.ts";
import type { FailedCase } from "./failure-log.ts";

/** How one check has gone so far. */
export interface Tally {
  verdict: Verdict;
  cases: number;
  /** False until every case has been judged. */
  isFinished: boolean;
  /** Why it does not apply. */
  skipped?: string;
  seconds: number;
}

export interface RunRecord {
  readonly settings: Settings;
  readonly functions: readonly FunctionName[];
  readonly standard: Standard;
  readonly tallies: ReadonlyMap<string, Tally>;
  readonly failed: readonly FailedCase[];
  readonly coverage: Coverage;
  /** For each allowed cause, some of the requests that it left out. */
  readonly leftOut: ReadonlyMap<string, readonly Request[]>;
  /** Whether any answer to `percentile` came without its samples. */
  readonly missesEcho: boolean;
  readonly warnings: readonly string[];
  /** Whether the port hung, or the conversation broke. */
  readonly isCutShort: boolean;
}

export function talliesFor(selection: Selection): Map<string, Tally> {
  return new Map(
    [...selection.keys()].map((id) => [id, { verdict: "exact", cases: 0, isFinished: false, seconds: 0 }]),
  );
}
