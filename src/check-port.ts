import { type CheckOptions, readOptions } from "./check/options.ts";
import { type Plan, planCheck } from "./check/plan.ts";
import type { Report } from "./check/report.ts";
import { runCheck } from "./check/run.ts";
import { functionsOf } from "./check/select.ts";
import { unfinishedReport } from "./check/summary.ts";
import { FUNCTION_NAMES, type PortFunctions } from "./model/functions.ts";
import { type Command, validateCommand } from "./port/command.ts";
import type { Port } from "./port/connection.ts";
import { functionPort } from "./port/functions.ts";
import { portOf } from "./port/kinds.ts";
import { openReports, withdrawReports } from "./report/report-files.ts";
import { IN_LIBRARY, type Style } from "./report/style.ts";

export type Target = Command | PortFunctions;

export interface CheckPortOptions extends CheckOptions {
  /** Files to write the report to: `.json`, `.xml` (JUnit) or `.md`. */
  report?: string | readonly string[];
}

function isCommand(target: Target): target is Command {
  return typeof target === "object" && target !== null && "command" in target;
}

function portFor(target: Target, { settings, selection }: Plan): Port {
  if (isCommand(target)) return portOf(target, settings.batch, { ...settings, functions: functionsOf(selection) });
  return functionPort(target, settings.timeout);
}

function validateTarget(target: Target, isBatch: boolean): void {
  if (isCommand(target)) {
    validateCommand(target);
  } else if (!FUNCTION_NAMES.some((name) => typeof target?.[name] === "function")) {
    throw new RangeError(
      "a port must be { command: [...] }, or have one or more of simulate, percentile, mean and summarize",
    );
  } else if (isBatch) {
    throw new RangeError("batch is for a command, and this port is a set of functions");
  }
}

/** For a call that is wrong: sees to it that none of its report files still holds the result of an earlier run. */
export function withdraw(files: readonly string[], style: Style): void {
  withdrawReports(files, unfinishedReport(planCheck(readOptions({}), null)), style);
}

/** Throws a `RangeError` for a wrong call. */
export function planFor(target: Target, { report: files = [], ...options }: CheckPortOptions, style: Style): Plan {
  try {
    const settings = readOptions(options, style.caller);
    validateTarget(target, settings.batch);
    return planCheck(settings, isCommand(target) ? target.command : null);
  } catch (error) {
    withdraw([files].flat(), style);
    throw error;
  }
}

/** Checks a port and writes its report files. `unwritten` has a line for each file that could not be written. */
export async function checkAndWrite(
  target: Target,
  options: CheckPortOptions,
  style: Style,
): Promise<{ report: Report; unwritten: string[] }> {
  const plan = planFor(target, options, style);
  const write = openReports([options.report ?? []].flat(), unfinishedReport(plan), style);
  const report = await runCheck(portFor(target, plan), plan);
  return { report, unwritten: write(report) };
}

export async function checkPort(target: Target, options: CheckPortOptions = {}): Promise<Report> {
  const { report, unwritten } = await checkAndWrite(target, options, IN_LIBRARY);
  if (unwritten.length > 0) throw new RangeError(unwritten.join("\n"));
  return report;
}
