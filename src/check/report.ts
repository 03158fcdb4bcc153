// The JSON report. docs/ci.md describes the fields that a script reads. Fields may be added within a schema.
import type { FunctionName } from "../model/functions.ts";
import type { JsonNumber } from "../port/named.ts";
import type { Requirement, Verdict } from "./verdict.ts";

export type Depth = "quick" | "normal" | "deep";

/**
 * Where a finding lies, for the report. Unlike `PartId`, it merges trip, jitter and retransmission into `arrival`, and
 * splits the generator into `seeding` and `draws`. It also has `state` for kept state, `answer` for a missing answer,
 * and `delays` for a run that was not traced to a part.
 */
export type Stage =
  "seeding" | "draws" | "arrival" | "delivery" | "delays" | "percentile" | "mean" | "summary" | "state" | "answer";

/** The parts of a port, in the order in which data flows through it. */
export const PART_IDS = [
  "generator",
  "trip",
  "jitter",
  "retransmission",
  "delivery",
  "percentile",
  "mean",
  "summary",
] as const;
export type PartId = (typeof PART_IDS)[number];

/** Returns every part as `hidden`, for a report that has no result for any part. */
export function allPartsHidden(): Report["parts"] {
  return Object.fromEntries(PART_IDS.map((id) => [id, "hidden"])) as Report["parts"];
}

export function functionOfPart(part: PartId): FunctionName {
  if (part === "percentile" || part === "mean") return part;
  return part === "summary" ? "summarize" : "simulate";
}

/** One message of a failing run: what the reference does with it, and the port's delay. */
export interface MessageRow {
  message: number;
  stream: number;
  sent: number;
  lost: number;
  arrives: JsonNumber;
  delivered: JsonNumber;
  delay: JsonNumber;
  actual: JsonNumber;
  /** Set for the first message that is wrong. */
  wrong: boolean;
}

export interface Finding {
  /** The check that found the fault. */
  check: string;
  /** Every check that got less than `exact` because of this fault. */
  checks: string[];
  verdict: Verdict;
  /** null if the fault is in no one part: kept state, digits lost in parsing or printing, or a crash or hang. */
  part: PartId | null;
  /** A stable id, or null where no known cause explains the answers. */
  cause: string | null;
  stage: Stage;
  message: string;
  /** Advice for the user, such as an option that accepts this deviation. */
  advice?: string;
  /** The requests that reproduce the fault on a newly started port. The last one is the request that fails. */
  requests: string[];
  /** Where `expected` and `actual` start in the last answer. */
  offset: number;
  expected: JsonNumber[];
  actual: JsonNumber[];
  /** For a statistic with several values: the name of each value in `expected` and `actual`. */
  names?: string[];
  /** For a run that was compared, the few messages that matter. */
  messages: MessageRow[];
  /** Where the expected values come from, if not from the reference on Go's draws. */
  basis?: string;
  /** The id of the statistical test that the run fails, if no single delay is wrong. */
  law?: string;
  /**
   * A request that the port answers rightly. It differs from the failing one in a single field, by as little as was
   * found.
   */
  nearest: string | null;
  /** The last lines that the port printed, if they help to explain the fault. */
  output?: string;
}

export interface CheckResult {
  id: string;
  title: string;
  status: "passed" | "failed" | "skipped";
  /** null if the check was skipped. */
  verdict: Verdict | null;
  cases: number;
  /** Why the check was skipped or did not finish. */
  reason?: string;
  /**
   * How long the check took. This property is not enumerable, so it stays out of the JSON, and the same seed always
   * gives the same report.
   */
  readonly seconds?: number;
}

export interface Covered {
  largest: { messages: number; streams: number; retransmissions: number; samples: number };
  /** The reference's branches and input defaults that some case exercised (`reached`), or that none did (`missed`). */
  reached: string[];
  missed: string[];
  /** For each name in `reached`, how many cases reached it. */
  counts: Record<string, number>;
}

export interface Report {
  schema: 1;
  version: string;
  verdict: Verdict;
  require: Requirement;
  passed: boolean;
  /** False if a check or a function was left out, or if a cause or a tolerance was allowed. */
  complete: boolean;
  seed: number;
  runs: number;
  depth: Depth;
  /** The causes that were allowed. */
  allowed: string[];
  /** The milliseconds by which a delay was allowed to differ, or null if the option `tolerance` was not given. */
  tolerance: number | null;
  /** The port's functions that were selected for checking. */
  functions: FunctionName[];
  /** The functions in `functions` that had no answer compared with the reference. */
  uncompared: FunctionName[];
  batch: boolean;
  /** The file of the recording that the port was compared with. null for the book's simulator. */
  reference: string | null;
  /** null for functions in this process. */
  command: string[] | null;
  /** How many times the command was started. */
  starts: number;
  checks: CheckResult[];
  findings: Finding[];
  /** `sound` means that no fault was seen. A part is `hidden` by another fault, or because it was not checked. */
  parts: Record<PartId, "sound" | "faulty" | "hidden">;
  covered: Covered;
  /** Notes on what this run did not test. */
  unchecked: string[];
  warnings: string[];
}
