// Takes the requests of a stored report, for --replay, and nothing else. Nothing in the file is trusted.
import { CHANCE_LAWS } from "../../laws/index.ts";
import type { Request } from "../../port/request.ts";
import type { Finding, Report } from "../report.ts";
import { readJson } from "./stored-json.ts";
import { readRequest } from "./stored-request.ts";

type ChanceLaw = keyof typeof CHANCE_LAWS;

export interface ReplayedFinding {
  readonly check: string;
  readonly requests: readonly Request[];
  /** What to judge its run by, where no single delay is wrong. */
  readonly law?: ChanceLaw;
}

function readFinding({ check, requests: lines, law }: Finding): ReplayedFinding {
  const requests = lines.map(readRequest);
  const isOfLaw = Object.hasOwn(CHANCE_LAWS, String(law)) && requests.every(({ name }) => name === "simulate");
  return { check: String(check), requests, law: isOfLaw ? (law as ChanceLaw) : undefined };
}

function findingsIn(report: Partial<Report> | null): ReplayedFinding[] {
  if (report?.schema !== 1 || !Array.isArray(report.findings))
    throw new RangeError("it is not a holcheck report of schema 1");
  // A run that ends `unchecked` has a finding that says why.
  if (report.verdict === "unchecked" && report.findings.length === 0)
    throw new RangeError("its run never finished, so it has no requests. Run the check again");
  if (report.reference) throw new RangeError("it is the report of a check against a recording. Run that check again");
  return report.findings.map(readFinding);
}

export function readReplay(path: string): ReplayedFinding[] {
  try {
    return findingsIn(readJson(path) as Partial<Report> | null);
  } catch (error) {
    const why = error instanceof SyntaxError ? "it is not a JSON report" : (error as Error).message;
    throw new RangeError(`${path} cannot be replayed: ${why}.`);
  }
}
