// Reads a stored report for --replay. Nothing in the file is trusted: its requests are parsed, and its command ignored.
import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { STATISTICAL_LAWS } from "../laws/index.ts";
import { FUNCTION_NAMES } from "../model/functions.ts";
import { validateRun } from "../model/validate.ts";
import { parseRequest, type Request, sizeOf, validateRequest } from "../port/request.ts";
import { DEPTHS } from "./depth.ts";
import type { Finding, Report } from "./report.ts";

type StatisticalLaw = keyof typeof STATISTICAL_LAWS;

interface StoredFinding {
  readonly check: string;
  readonly requests: readonly Request[];
  /** What to judge its run by, where no single delay is wrong. */
  readonly law?: StatisticalLaw;
}

export interface Replay {
  readonly options: Partial<Pick<Report, "require" | "seed" | "runs" | "depth" | "batch">> & {
    allow?: string[];
    skip?: string[];
  };
  readonly findings: readonly StoredFinding[];
}

function readRequest(line: string): Request {
  if (!/^(simulate( \S+){8}|random( \S+){2}|percentile \S.*|(mean|summarize)( .*)?)$/.test(line)) {
    throw new RangeError("a finding has a line that is not a request");
  }
  const request = parseRequest(line);
  validateRequest(request);
  if (request.name === "simulate") validateRun(request, request.streams);
  if (sizeOf(request) <= DEPTHS.deep.largestSize) return request;
  throw new RangeError("a finding has a request that is larger than any that holcheck sends");
}

function readFinding({ check, requests: lines, law }: Finding): StoredFinding {
  const requests = lines.map(readRequest);
  const isOfLaw = Object.hasOwn(STATISTICAL_LAWS, String(law)) && requests.every(({ name }) => name === "simulate");
  return { check: String(check), requests, law: isOfLaw ? (law as StatisticalLaw) : undefined };
}

function toReplay(report: Partial<Report> | null): Replay {
  if (report?.schema !== 1 || !Array.isArray(report.findings))
    throw new RangeError("it is not a holcheck report of schema 1");
  // A report from 0.1.0 has none of the last four fields.
  const { require, seed, runs, depth, allowed, batch, functions = FUNCTION_NAMES } = report;
  const skip = FUNCTION_NAMES.filter((name) => !functions.includes(name));
  return {
    options: { require, seed, runs, depth, allow: allowed, batch, skip },
    findings: report.findings.map(readFinding),
  };
}

export function readReplay(path: string): Replay {
  try {
    // The decoder follows a byte-order mark. Windows PowerShell saves UTF-16 with one.
    return toReplay(JSON.parse(legacyHookDecode(readFileSync(path))));
  } catch (error) {
    const why = error instanceof SyntaxError ? "it is not a JSON report" : (error as Error).message;
    throw new RangeError(`${path} cannot be replayed: ${why}.`);
  }
}
