// Reads a stored report for --replay. Nothing in the file is trusted: its requests are parsed, and its command ignored.
import { readFileSync } from "node:fs";
import { FUNCTION_NAMES } from "../model/functions.ts";
import { validateFinite, validateRun, validateSeed } from "../model/validate.ts";
import { parseRequest, type Request } from "../port/request.ts";
import { DEPTHS } from "./depth.ts";
import type { CheckOptions } from "./options.ts";
import type { Finding, Report } from "./report.ts";

export interface StoredFinding extends Pick<Finding, "check" | "verdict" | "cause" | "stage" | "actual"> {
  readonly requests: readonly Request[];
}

export interface Replay {
  readonly options: Omit<CheckOptions, "seed"> & { seed?: number };
  readonly findings: readonly StoredFinding[];
}

function readRequest(line: string): Request {
  if (!/^(simulate( \S+){8}|random( \S+){2}|percentile \S.*|(mean|summarize)( .*)?)$/.test(line)) {
    throw new RangeError("a finding has a line that is not a request");
  }
  const request = parseRequest(line);
  if ("samples" in request) {
    for (const x of [request.p, request.samples].flat()) validateFinite("each number of a request", x);
    return request;
  }
  if (request.name === "simulate") validateRun(request, request.streams);
  else validateSeed(request.seed);
  if (request.count >= 0 && request.count <= DEPTHS.deep.largestSize) return request;
  throw new RangeError("a finding has a request that is larger than any that holcheck sends");
}

function toReplay(report: Partial<Report> | null): Replay {
  if (report?.schema !== 1 || !Array.isArray(report.findings))
    throw new RangeError("it is not a holcheck report of schema 1");
  if (report.findings.length === 0) throw new RangeError("it has no findings to try again, so run the whole check");
  // A report from 0.1.0 has none of the last four fields.
  const { require, seed, runs, depth, allowed, batch, functions = FUNCTION_NAMES } = report;
  const skip = FUNCTION_NAMES.filter((name) => !functions.includes(name));
  return {
    options: { require, seed, runs, depth, allow: allowed, batch, skip },
    findings: report.findings.map(({ check, verdict, cause, stage, actual, requests }) => ({
      check: String(check),
      verdict,
      cause,
      stage,
      actual,
      requests: requests.map(readRequest),
    })),
  };
}

export function readReplay(path: string): Replay {
  try {
    // The decoder drops the byte-order mark that some Windows programs write.
    return toReplay(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    const why = error instanceof SyntaxError ? "it is not a JSON report in UTF-8" : (error as Error).message;
    throw new RangeError(`${path} cannot be replayed: ${why}.`);
  }
}
