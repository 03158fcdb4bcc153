import { type CheckOptions, settle } from "./check/options.ts";
import type { Report } from "./check/result.ts";
import { runChecks } from "./check/run.ts";
import type { Command } from "./port/child.ts";
import { functionPort, type PortFunctions } from "./port/functions.ts";
import { processPort } from "./port/process.ts";
import { reserveReports } from "./report/formats.ts";

export type Target = Command | PortFunctions;

export interface CheckPortOptions extends CheckOptions {
  /** Files to write the report to: `.json`, `.xml` (JUnit) or `.md`. */
  report?: string | readonly string[];
}

export async function checkPort(
  target: Target,
  { report: files = [], ...options }: CheckPortOptions = {},
  holcheck = "holcheck",
): Promise<Report> {
  const settings = settle(options);
  const write = reserveReports([files].flat(), holcheck);
  let report: Report;
  if (typeof target === "object" && "command" in target) {
    const { command } = target;
    if (!Array.isArray(command) || !command[0] || !command.every((word) => typeof word === "string")) {
      throw new RangeError('command must be the program and its arguments, such as ["python3", "adapter.py"]');
    }
    report = await runChecks(processPort(target, settings.timeout, settings.startupTimeout), settings, command);
  } else if (
    [target?.simulate, target?.percentile, target?.mean, target?.summarize].some((one) => typeof one === "function")
  ) {
    report = await runChecks(functionPort(target, settings.timeout), settings, null);
  } else {
    throw new RangeError("a port must be { command: [...] } or { simulate, percentile, mean, summarize }");
  }
  await write(report);
  return report;
}
