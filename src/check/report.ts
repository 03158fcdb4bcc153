// The JSON report. docs/reports.md describes it.
import type { FunctionName } from "../model/functions.ts";
import type { Depth } from "./depth.ts";
import type { Requirement, Verdict } from "./verdict.ts";

/** JSON has no NaN or infinity. */
export type JsonNumber = number | "NaN" | "Infinity" | "-Infinity";

/** Where a port departs: in a stage of the model, in its seeding, or by not answering. */
export const STAGES = [
  "seeding",
  "draws",
  "arrival",
  "delivery",
  "percentile",
  "mean",
  "summary",
  "state",
  "answer",
] as const;
export type Stage = (typeof STAGES)[number];

export interface Finding {
  /** The check that found it. */
  check: string;
  /** Every check that fell short for this reason. */
  checks: string[];
  verdict: Verdict;
  /** A stable id, or null where no known cause explains the answers. */
  cause: string | null;
  stage: Stage;
  message: string;
  /** Piped to a fresh port, these show it again. The deciding one is last. */
  requests: string[];
  /** Where `expected` and `actual` start in the last answer. */
  offset: number;
  expected: JsonNumber[];
  actual: JsonNumber[];
  /** A request that takes the same branches and differs as little as it can, but is answered rightly. */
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
  /** False under `only`, `skip`, `allow` or `replay`. */
  complete: boolean;
  seed: number;
  runs: number;
  depth: Depth;
  /** The causes that were allowed. */
  allowed: string[];
  /** The functions that the port was asked for. */
  functions: FunctionName[];
  batch: boolean;
  /** null for functions in this process. */
  command: string[] | null;
  /** How many times the command was started. */
  starts: number;
  checks: CheckResult[];
  findings: Finding[];
  covered: Covered;
  /** What this run could not look at. */
  unchecked: string[];
  warnings: string[];
}

/** The seconds that each check of a report took. They stay out of it, so that the same seed gives the same report. */
export const SECONDS = new WeakMap<Report, ReadonlyMap<string, number>>();

/** Whether a check judges the port without comparing any answer with the reference's. */
export function comparesNothing(id: string): boolean {
  return /^(protocol|law|statistics)\/|^state\/fresh-process$/.test(id);
}
