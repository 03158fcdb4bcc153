// The lines that show a finding: its request and the answers, then a command to paste and what the port printed.
import { DEPTHS } from "../check/plan/depth.ts";
import type { Finding, Report } from "../check/report.ts";
import { FUNCTION_NAMES } from "../model/functions.ts";
import { optionFor } from "../port/caller.ts";
import type { JsonNumber } from "../port/named.ts";
import { parseRequest, sizeOf } from "../port/request.ts";
import { escapeControls, oneLine } from "../port/text.ts";
import { pluralize, requestInWords } from "./request-words.ts";
import { SHELL, type Shell } from "./shell.ts";
import type { Style } from "./style.ts";
import { alignColumns, messageTable } from "./table.ts";

type Line = [label: string, text: string];

/** Requests up to this many characters are short enough to paste. */
const MAX_PASTE_LENGTH = 400;
/** An answer with more numbers than this is cut to those that matter. */
const MAX_SHOWN = 100;

/** Returns the command-line options that reproduce a finding. */
function optionsFor({ check, stage, verdict }: Finding, report: Report, shell: Shell): string[] {
  const { require, seed, runs, depth, allowed, functions, batch, reference: recordingFile } = report;
  const skipped = FUNCTION_NAMES.filter((name) => !functions.includes(name));
  // Use --only unless the fault is in kept state or in the protocol. Those may need requests from other checks.
  const standsAlone = stage !== "state" && !check.startsWith("protocol/");
  // Omit `--require exact` for a wrong answer. It fails anyway, and the option is refused if --only selects just a law.
  const needsRequire = require === "equivalent" || (require === "exact" && verdict !== "wrong");
  return [
    standsAlone ? `--only ${check}` : [],
    skipped.length > 0 ? `--skip ${skipped.join()}` : [],
    allowed.length > 0 ? `--allow ${allowed.join()}` : [],
    needsRequire ? `--require ${require}` : [],
    depth === "normal" && !recordingFile ? [] : `--depth ${depth}`,
    recordingFile ? `--reference ${oneLine(shell.quote(recordingFile))}` : `--seed ${seed}`,
    runs === DEPTHS[depth].runs ? [] : `--runs ${runs}`,
    report.tolerance === null ? [] : `--tolerance ${report.tolerance}`,
    batch ? "--batch" : [],
  ].flat();
}

function whereToFind(requests: readonly string[], { caller, jsonFile }: Style): string {
  const lines = pluralize(requests.length, "line");
  if (jsonFile) return `${lines}, given whole in ${oneLine(jsonFile)}`;
  return `${lines}, too long to show; ${optionFor(caller, "report", "holcheck.json")} writes them whole`;
}

function reproductionRows(finding: Finding, report: Report, style: Style, shell: Shell): Line[] {
  const { requests, offset, actual } = finding;
  const port = report.command && oneLine(shell.join(report.command));
  const isShort = requests.join().length <= MAX_PASTE_LENGTH;
  if (requests.length === 0) return [];
  const isLong =
    offset > 0 || (isShort && actual.length > 0 && sizeOf(parseRequest(requests[requests.length - 1])) > MAX_SHOWN);
  // The shell filter `fields`, below, selects output words by position. That fails for a summary, where one name=value
  // word may hold many numbers.
  const needsWindow = isLong && finding.stage !== "summary";
  const canPipe = isShort && !report.batch && (!needsWindow || shell.filters);
  if (port && canPipe) {
    // Filter the output to the last answer, and a long answer to the values that the finding shows.
    const lastLine = requests.length > 1 && actual.length > 0 ? shell.filters?.lastLine : undefined;
    const fields = needsWindow ? shell.filters?.fields(offset + 2, offset + 1 + actual.length) : undefined;
    return [["run", [shell.print(requests), port, lastLine, fields].filter(Boolean).join(" | ")]];
  }
  const inReport: Line[] = [["requests", whereToFind(requests, style)]];
  // For functions in this process, describe the earlier requests in words, since they never see the protocol's lines.
  const label = finding.stage === "state" ? "after" : "with";
  if (!port) return isShort ? requests.slice(0, -1).map((request) => [label, requestInWords(request)]) : inReport;
  const shown = isShort ? requests.map((request): Line => ["request", request]) : inReport;
  return [...shown, ["run", `${style.holcheck} check ${optionsFor(finding, report, shell).join(" ")} -- ${port}`]];
}

/**
 * Returns the failing request in words, and a line on where the expected values come from if that is not Go's draws.
 */
export function describeFailingRequest({ requests, basis }: Finding): string[] {
  const restsOn = basis ? [`The expected values come from ${escapeControls(basis)}.`] : [];
  return [...requests.slice(-1).map(requestInWords), ...restsOn];
}

function valuesOf({ offset, names }: Finding, values: readonly JsonNumber[]): string {
  if (names) return values.map((value, i) => `${oneLine(names[i])} ${value}`).join(", ");
  return `${offset > 0 ? `(from ${offset}) ` : ""}${values.join(" ")}`;
}

/**
 * Returns a finding's labelled lines: the values, the nearest passing request, how to reproduce it, and the port's
 * output.
 */
export function findingLines(finding: Finding, report: Report, style: Style, shell = SHELL): string[] {
  const { expected, actual, messages, nearest, output } = finding;
  const answers = Object.entries(messages.length > 0 ? {} : { expected, actual });
  const rows = answers.flatMap(([label, values]): Line[] =>
    values.length > 0 ? [[label, valuesOf(finding, values)]] : [],
  );
  if (nearest) rows.push(["passes", requestInWords(nearest)]);
  rows.push(...reproductionRows(finding, report, style, shell));
  // Against a recording, the user needs the request as a line to paste into --cases. If the port is a command, the
  // `run` row already has that line.
  const line = finding.requests.at(-1);
  if (report.reference && !report.command && line && line.length <= MAX_PASTE_LENGTH) rows.push(["request", line]);
  // The `|` prefix stops a CI runner from treating a line of the port's output as a workflow command.
  const lines = output ? escapeControls(output).split("\n") : [];
  rows.push(...lines.map((line, i): Line => [i === 0 ? "output" : "", `| ${line}`]));
  return rows.map(([label, text]) => label.padEnd(10) + text);
}

/** Returns the plain-text lines that follow a finding's message: the request, the table and the labelled lines. */
export function evidenceLines(finding: Finding, report: Report, style: Style): string[] {
  const table = messageTable(finding);
  const [request, ...basis] = describeFailingRequest(finding);
  const rest = findingLines(finding, report, style);
  const shown = [...(request ? ["", request] : []), ...(table.length > 0 ? alignColumns(table) : []), ...basis];
  return [...shown, ...(table.length > 0 && rest.length > 0 ? [""] : []), ...rest];
}
