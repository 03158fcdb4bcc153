import { unfinishedReport } from "./check/build-report.ts";
import { type Plan, planCheck } from "./check/checks/plan.ts";
import { type CheckPortOptions, OPTION_NAMES, readOptions } from "./check/plan/options.ts";
import { selectedFunctions } from "./check/plan/selection.ts";
import type { Report } from "./check/report.ts";
import { runCheck } from "./check/run.ts";
import { FUNCTION_NAMES, type PortFunctions } from "./model/functions.ts";
import { refuseUnknownKeys } from "./option-checks.ts";
import { type Command, validateCommand } from "./port/command.ts";
import type { Port } from "./port/connection.ts";
import { functionPort } from "./port/functions.ts";
import { makePort } from "./port/kinds.ts";
import { formatOf, openReports, writeReports } from "./report/report-files.ts";
import { LIBRARY_STYLE, type Style } from "./report/style.ts";
import { UsageError } from "./usage-error.ts";

export type Target = Command | PortFunctions;

function isCommand(target: Target): target is Command {
  return typeof target === "object" && target !== null && "command" in target;
}

function portFor(target: Target, { settings, selection, reference }: Plan): Port {
  if (!isCommand(target)) return functionPort(target, settings.timeout);
  return makePort(target, { ...settings, functions: selectedFunctions(selection), further: reference.further });
}

function validateFunctions(target: PortFunctions, isBatch: boolean): void {
  if (!FUNCTION_NAMES.some((name) => typeof target?.[name] === "function")) {
    throw new UsageError(
      "a port must be { command: [...] }, or have one or more of simulate, percentile, mean and summarize",
    );
  }
  if (isBatch) throw new UsageError("batch is for a command, and this port is a set of functions");
}

/**
 * Catches `checkPort({ simulate, require })`. Only a plain object is checked: a module or a class may have any keys.
 */
function refuseOptionsIn(target: Target): void {
  const isPlain = Object.getPrototypeOf(Object(target)) === Object.prototype && !(Symbol.toStringTag in Object(target));
  const misplaced = isPlain && OPTION_NAMES.find((name) => name in Object(target));
  if (misplaced) throw new UsageError(`${misplaced} is an option. Give it in the argument after the port.`);
}

/** Throws a `UsageError` for a wrong call. */
export function planFor(target: Target, options: CheckPortOptions, { caller }: Style): Plan {
  refuseUnknownKeys("an option", options, OPTION_NAMES);
  const settings = readOptions(options, caller);
  refuseOptionsIn(target);
  if (isCommand(target)) {
    refuseUnknownKeys("a key of the port", target, ["command", "cwd"]);
    validateCommand(target);
  } else {
    validateFunctions(target, settings.batch);
  }
  return planCheck(settings, isCommand(target) ? target.command : null);
}

/**
 * Adds the JSON report's path to the print settings. If a request is too long to print, its finding names that file.
 */
export function styleFor(options: CheckPortOptions, style: Style): Style {
  return { ...style, jsonFile: [options.report ?? []].flat().find((path) => formatOf(path) === "json") };
}

/** Checks a port and writes its report files. `unwritten` has a line for each file that could not be written. */
export async function checkAndWrite(
  target: Target,
  options: CheckPortOptions,
  baseStyle: Style,
  plan = planFor(target, options, baseStyle),
): Promise<{ report: Report; unwritten: string[] }> {
  const style = styleFor(options, baseStyle);
  const files = openReports([options.report ?? []].flat(), style);
  // Each file first gets a report that says `unchecked`. A pipe cannot be overwritten, so it gets only the final one.
  const replaceable = files.filter(({ output }) => !output.isStream);
  const [problem] = writeReports(replaceable, unfinishedReport(plan), style);
  if (problem) throw new UsageError(problem);
  const report = await runCheck(portFor(target, plan), plan);
  return { report, unwritten: writeReports(files, report, style) };
}

/** Pass `plan` if `planFor` has been called already, so that a recording is not read twice. */
export async function checkPort(target: Target, options: CheckPortOptions = {}, plan?: Plan): Promise<Report> {
  const { report, unwritten } = await checkAndWrite(target, options, LIBRARY_STYLE, plan);
  if (unwritten.length > 0) throw new UsageError(unwritten.join("\n"));
  return report;
}
