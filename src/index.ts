import type { CheckPortOptions } from "./check/plan/options.ts";
import type { Report } from "./check/report.ts";
import type { Target } from "./check-port.ts";
import type { OpenPort, OpenPortOptions } from "./open-port.ts";

export type { CheckResult, Finding, MessageRow, PartId, Report } from "./check/report.ts";
export type { Verdict } from "./check/verdict.ts";
export type { PortFunctions } from "./model/functions.ts";
export * from "./model/index.ts";
export { formatReport } from "./report/formats.ts";
export type { Format } from "./report/style.ts";
export type { CheckPortOptions, OpenPort, OpenPortOptions, Target };

/**
 * Checks a port: a command that speaks the line protocol, or functions in this process.
 * Resolves to the report whatever the verdict, and rejects only where the call is wrong or a report file cannot be
 * written.
 */
export async function checkPort(target: Target, options?: CheckPortOptions): Promise<Report> {
  // A program that only simulates does not pay for loading the checker.
  return (await import("./check-port.ts")).checkPort(target, options);
}

/** Starts a command that speaks the line protocol, and gives it as the model's four functions, async. */
export async function openPort(options: OpenPortOptions): Promise<OpenPort> {
  return (await import("./open-port.ts")).openPort(options);
}
