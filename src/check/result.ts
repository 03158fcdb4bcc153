// The JSON report. docs/reports.md describes it.
import type { Stage } from "../laws/index.ts";
import type { Requirement, Verdict } from "./verdict.ts";

/** JSON has no NaN or infinity. */
export type JsonNumber = number | "NaN" | "Infinity" | "-Infinity";

/** Where a port departs: in a stage of the model, in its seeding, or by not answering. */
export type Place = Stage | "seeding" | "answer";

export interface Finding {
  /** The check that found it. */
  check: string;
  /** Every check that fell short for this reason. */
  checks: string[];
  verdict: Verdict;
  /** A stable id, or null where no known cause explains the answers. */
  cause: string | null;
  stage: Place;
  message: string;
  /** Piped to a fresh port, these show it again. The deciding one is last. */
  requests: string[];
  /** Where `expected` and `actual` start in the last answer. */
  offset: number;
  expected: JsonNumber[];
  actual: JsonNumber[];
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
  /** Why it was skipped. */
  reason?: string;
}

export interface Covered {
  largest: { messages: number; streams: number; retransmissions: number; samples: number };
  /** Branches and guards of the reference. */
  reached: string[];
  missed: string[];
}

export interface Report {
  schema: 1;
  version: string;
  verdict: Verdict;
  require: Requirement;
  passed: boolean;
  /** False under `only` or `skip`. */
  complete: boolean;
  seed: number;
  runs: number;
  /** null for functions in this process. */
  command: string[] | null;
  checks: CheckResult[];
  findings: Finding[];
  covered: Covered;
  /** What this run could not look at. */
  unchecked: string[];
  warnings: string[];
}
