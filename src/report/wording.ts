// The sentences that all report formats share.
import { type Finding, functionOfPart, PART_IDS, type Report } from "../check/report.ts";
import type { Verdict } from "../check/verdict.ts";
import { optionFor } from "../port/caller.ts";
import { oneLine } from "../port/text.ts";
import { evidenceLines } from "./finding-lines.ts";
import { pluralize } from "./request-words.ts";
import type { Style } from "./style.ts";

export type Note = [label: string, sentence: string];

const MEANINGS: Record<Verdict, string> = {
  exact: "every answer has the bits of the reference",
  close: "the answers differ from the reference's only by rounding",
  equivalent: "the port has the same model as the reference, on other random draws",
  unchecked: "the checker could not tell whether the port is right",
  wrong: "the port does not behave like the reference",
};

const inCode = (names: readonly string[]): string => names.map((name) => `\`${name}\``).join(", ");

/** Formats a path as a code span. Backticks are escaped, so that the path cannot end the span. */
function pathInCode(path: string): string {
  return `\`${oneLine(path).replaceAll("`", "\\u{60}")}\``;
}

function largestSizes({ covered: { largest } }: Report): string {
  const sizes = [pluralize(largest.messages, "message"), pluralize(largest.samples, "sample")];
  return sizes.filter((size) => !size.startsWith("0 ")).join(" and ") || "0 samples";
}

/** Says what the verdict means. For a recording, it adds that a pass holds only for the recorded cases. */
function meaningOf(report: Report): string {
  const { verdict, reference: recordingFile } = report;
  if (!recordingFile || verdict === "unchecked") return MEANINGS[verdict];
  const meaning = MEANINGS[verdict].replace(
    /the reference('s)?/,
    (_, of) => `${of ? "those of " : ""}the recording ${pathInCode(recordingFile)}`,
  );
  const orTolerance = verdict === "close" && report.tolerance ? " or within that tolerance" : "";
  return verdict === "wrong"
    ? meaning
    : `${meaning}${orTolerance}. That holds for its cases, of up to ${largestSizes(report)}`;
}

/** Returns the report's first line in two pieces: the verdict, and the text after it. */
export function headline(report: Report, { caller }: Style): [string, string] {
  const { verdict, complete, passed, require, checks, allowed, tolerance, functions, uncompared } = report;
  const excused = [...allowed, ...(tolerance === null ? [] : [`a tolerance of ${tolerance} ms`])];
  const why = excused.length > 0 ? `${excused.join(", ")} allowed` : "only some checks ran";
  const partial = complete ? "" : ` (incomplete: ${why})`;
  const ran = checks.filter(({ status }) => status !== "skipped");
  const compared = functions.filter((name) => !uncompared.includes(name));
  if (verdict === "exact" && compared.length === 0) {
    // The protocol check always runs, so any second check is a law or a statistical test.
    const outcome = ran.length > 1 ? "the laws hold" : "the port answers";
    return [outcome, `${partial}: no function was compared with the reference.`];
  }
  const mayPass = verdict === "close" || verdict === "equivalent";
  const passNote = mayPass ? ` This ${passed ? "meets" : "is below"} ${optionFor(caller, "require", require)}.` : "";
  if ((verdict === "exact" || verdict === "close") && uncompared.length > 0) {
    const scope = compared.length > 0 ? ` in ${inCode(compared)} only` : "";
    return [verdict, `${scope}${partial}: ${inCode(uncompared)} was not compared with the reference.${passNote}`];
  }
  return [verdict, `${partial}: ${meaningOf(report)}.${passNote}`];
}

export function findingTitle({ part, cause, stage, verdict }: Finding): string {
  const unnamed = {
    exact: "no known cause",
    close: "rounding",
    equivalent: "other draws",
    unchecked: "broken conversation",
    wrong: stage === "answer" ? "no usable answer" : "no known cause",
  };
  const place = part ?? (cause || verdict !== "wrong" || stage === "answer" ? undefined : stage);
  return `${place ? `${place}: ` : ""}${cause ?? unnamed[verdict]} (${verdict})`;
}

/** For a port that fails, returns lines that list the parts with no fault seen, and the parts that its faults hide. */
export function partLines({ parts, passed, verdict, functions }: Report): string[] {
  if (passed || verdict === "unchecked" || PART_IDS.every((id) => parts[id] === "hidden")) return [];
  const asked = PART_IDS.filter((id) => functions.includes(functionOfPart(id)));
  const labels = { sound: "No fault seen in", hidden: "Not judged until this is fixed" };
  return Object.entries(labels).flatMap(([state, label]) => {
    const ids = asked.filter((id) => parts[id] === state);
    return ids.length > 0 ? [`${label}: ${ids.join(", ")}.`] : [];
  });
}

export function foundBy({ check, checks }: Finding): string {
  return `Found by ${check}${checks.length > 1 ? ` and ${pluralize(checks.length - 1, "other check")}` : ""}.`;
}

function whatRan({ checks, seed, depth, reference: recordingFile }: Report): string {
  const selected = checks.filter(({ status }) => status !== "skipped");
  const unreached = selected.filter(({ reason }) => reason !== undefined).length;
  const failed = selected.filter(({ status }) => status === "failed").length - unreached;
  const cases = selected.reduce((sum, check) => sum + check.cases, 0);
  const ran = `${pluralize(cases, "case")} in ${pluralize(selected.length - unreached, "check")} at depth ${depth}`;
  const results = `${failed} failed${unreached > 0 ? `, and ${unreached} more did not run to the end` : ""}`;
  return `${ran}${recordingFile ? "" : ` with seed ${seed}`}; ${results}.`;
}

function whatWasReached(report: Report): Note[] {
  const { reached, missed } = report.covered;
  if (reached.length === 0) return [];
  const branches = `${reached.length} of ${reached.length + missed.length} branches of the reference`;
  const lacking = missed.length > 0 && missed.length <= 3 ? ` Missed: ${missed.join(", ")}.` : "";
  return [["Reached", `${branches}, with up to ${largestSizes(report)}.${lacking}`]];
}

/**
 * Says what the reference is and which docs to read, for someone who finds a failing log and does not know holcheck.
 */
export function docsPointer({ reference: recordingFile }: Report): string {
  if (recordingFile) {
    return (
      `The reference is ${pathInCode(recordingFile)}, a recording of the answers of this project's own simulator. ` +
      "In the holcheck package, docs/changed-go.md explains it."
    );
  }
  return (
    "The reference is hol.go, the Go simulator of head-of-line blocking in section 5.1 of 《MMO 服务器开发》. In the " +
    "holcheck package, docs/porting.md states its rules and docs/findings.md explains a finding."
  );
}

/**
 * Returns the labelled lines at the end of a report. `isBrief` leaves out the "Reached" and "Not tested" lines, which
 * matter only once the port passes. `untested` has one entry for each "Not tested" line.
 */
export function notesOn(report: Report, isBrief = false, untested = report.unchecked): Note[] {
  const unchecked = untested.map((note): Note => ["Not tested", `${note}.`]);
  return [
    ["Ran", whatRan(report)],
    ...(report.starts > 1 ? [["Starts", `The port was started ${report.starts} times.`] satisfies Note] : []),
    ...(isBrief ? [] : [...whatWasReached(report), ...unchecked]),
    ...report.warnings.map((warning): Note => ["Warning", warning]),
    ...(report.passed ? [] : [["Read on", docsPointer(report)] satisfies Note]),
  ];
}

export function describeFinding(finding: Finding, report: Report, style: Style): string {
  const advice = finding.advice ? ["", finding.advice] : [];
  return [findingTitle(finding), finding.message, ...evidenceLines(finding, report, style), ...advice].join("\n");
}

/**
 * Says why a check failed, as plain text. `describe` gives the text of each finding. If no finding names the check, it
 * was cut short, most often by a missing answer. Then this shows the findings about missing answers, or else the first
 * finding, after a preface.
 */
export function explainCheck(id: string, report: Report, describe: (finding: Finding) => string): string {
  const own = report.findings.filter(({ checks }) => checks.includes(id));
  if (own.length > 0) return own.map(describe).join("\n\n");
  const isUnchecked = report.checks.some((check) => check.id === id && check.verdict === "unchecked");
  const preface = isUnchecked ? "This check did not run to its end." : `This check is below ${report.require}.`;
  const unanswered = report.findings.filter(({ stage }) => stage === "answer");
  const findings = unanswered.length > 0 ? unanswered : report.findings.slice(0, 1);
  return [preface, ...findings.map(describe)].join("\n\n");
}
