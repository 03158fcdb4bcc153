import type { Report } from "./check/result.ts";
import type { CheckPortOptions, Target } from "./check-port.ts";

export type { CheckResult, Finding, Report } from "./check/result.ts";
export type { Verdict } from "./check/verdict.ts";
export type { SimConfig } from "./model/config.ts";
export { type GoRandom, goRandom, goRandomFromState } from "./model/go-random.ts";
export { simulate } from "./model/simulate.ts";
export { mean, percentile, type Samples, type Summary, summarize } from "./model/statistics.ts";
export type { PortFunctions } from "./port/functions.ts";
export type { CheckPortOptions, Target };

/**
 * Checks a port: a command that speaks the line protocol, or functions in this process.
 * Resolves to the report whatever the verdict, and rejects only where the call itself is wrong.
 */
export async function checkPort(target: Target, options?: CheckPortOptions): Promise<Report> {
  // A program that only simulates does not pay for loading the checker.
  return (await import("./check-port.ts")).checkPort(target, options);
}
