// The JSON report. docs/ci.md describes the fields that a script reads. Fields may be added within a schema.
import type { FunctionName } from "../model/functions.ts";
import type { JsonNumber } from "../port/named.ts";
import type { Requirement, Verdict } from "./verdict.ts";

export type Depth = "quick" | "normal" | "deep";

/**
 * A coarser form of a finding's part, which only the report has. `answer` is for a missing answer, and `delays` for a
 * run that was not traced to a part.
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

/** For a report that can say nothing of any part. */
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
  /** The check that found it. */
  check: string;
  /** Every check that fell short for this reason. */
  checks: string[];
  verdict: Verdict;
  /** null for a fault of state, of number text or of the process. */
  part: PartId | null;
  /** A stable id, or null where no known cause explains the answers. */
  cause: string | null;
  stage: Stage;
  message: string;
  /** What can be done about it, beside fixing it. */
  advice?: string;
  /** Piped to a fresh port, these show it again. The deciding one is last. */
  requests: string[];
  /** Where `expected` and `actual` start in the last answer. */
  offset: number;
  expected: JsonNumber[];
  actual: JsonNumber[];
  /** For a statistic that has more than one of those values: the name of each. */
  names?: string[];
  /** For a run that was compared, the few messages that matter. */
  messages: MessageRow[];
  /** What the expected values rest on, where that is not the reference on Go's draws. */
  basis?: string;
  /** The test of chance that the run breaks, where no single delay is wrong. */
  law?: string;
  /**
   * A request that the port answers rightly. It differs from the failing one in a single field, by as little as was
   * found.
   */
  nearest: string | null;
  /** The end of the port's own output, where it helps. */
  output?: string;
}

export interface CheckResult {
  id: string;
  title: string;
  status: "passed" | "failed" | "skipped";
  /** null where it was skipped. */
  verdict: Verdict | null;
  cases: number;
  /** Why it was skipped, or that it was not reached. */
  reason?: string;
  /** The time that it took. It is not enumerable, and stays out of the JSON, so that a seed always gives one report. */
  readonly seconds?: number;
}

export interface Covered {
  largest: { messages: number; streams: number; retransmissions: number; samples: number };
  /** Branches and guards of the reference. */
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
  /** The functions that the port was asked for. */
  functions: FunctionName[];
  /** Those of them of which no answer was compared with the reference. */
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
  /** What this run could not look at. */
  unchecked: string[];
  warnings: string[];
}
