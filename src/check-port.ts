import { type CheckOptions, readOptions, type Settings } from "./check/options.ts";
import type { Report } from "./check/report.ts";
import { runCheck } from "./check/run.ts";
import { functionsOf, type Selection, selectChecks } from "./check/select.ts";
import { unfinishedReport } from "./check/summary.ts";
import { FUNCTION_NAMES } from "./model/functions.ts";
import { BatchPort } from "./port/batch.ts";
import type { Command } from "./port/child.ts";
import type { Port } from "./port/connection.ts";
import { functionPort, type PortFunctions } from "./port/functions.ts";
import { ProcessPort } from "./port/process.ts";
import { openReports } from "./report/report-files.ts";

export type Target = Command | PortFunctions;

export interface CheckPortOptions extends CheckOptions {
  /** Files to write the report to: `.json`, `.xml` (JUnit) or `.md`. */
  report?: string | readonly string[];
}

function portFor(
  target: Target,
  settings: Settings,
  selection: Selection,
): { port: Port; command: readonly string[] | null } {
  if (typeof target === "object" && target !== null && "command" in target) {
    const { command } = target;
    if (!Array.isArray(command) || !command[0] || !command.every((word) => typeof word === "string")) {
      throw new RangeError('command must be the program and its arguments, such as ["python3", "adapter.py"]');
    }
    const Kind = settings.batch ? BatchPort : ProcessPort;
    return { port: new Kind(target, { ...settings, functions: functionsOf(selection) }), command };
  }
  if (!FUNCTION_NAMES.some((name) => typeof target?.[name] === "function")) {
    throw new RangeError(
      "a port must be { command: [...] }, or have one or more of simulate, percentile, mean and summarize",
    );
  }
  if (settings.batch) throw new RangeError("batch is for a command, and this port is a set of functions");
  return { port: functionPort(target, settings.timeout), command: null };
}

/** Checks a port and writes its report files. `unwritten` has a line for each file that could not be written. */
export async function checkAndWrite(
  target: Target,
  { report: files = [], ...options }: CheckPortOptions,
  holcheck: string,
): Promise<{ report: Report; unwritten: string[] }> {
  const settings = readOptions(options);
  const selection = selectChecks(settings);
  const { port, command } = portFor(target, settings, selection);
  const write = openReports([files].flat(), unfinishedReport({ settings, selection, command }), holcheck);
  const report = await runCheck(port, settings, command);
  return { report, unwritten: write(report) };
}

export async function checkPort(target: Target, options: CheckPortOptions = {}): Promise<Report> {
  const { report, unwritten } = await checkAndWrite(target, options, "npx holcheck");
  if (unwritten.length > 0) throw new RangeError(unwritten.join("\n"));
  return report;
}
