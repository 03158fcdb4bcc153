// What every format says, in the same words.
import { join, quote } from "shlex";
import { DEFAULTS } from "../check/options.ts";
import type { Finding, Report } from "../check/result.ts";
import { CONVERSATION } from "../check/select.ts";
import type { Verdict } from "../check/verdict.ts";
import { printable } from "../port/text.ts";

const MEANINGS: Record<Verdict, string> = {
  exact: "every answer has the bits of the reference",
  close: "Go's draws and Go's logic, apart from rounding",
  equivalent: "other draws, but the same model",
  unchecked: "the checker could not tell whether the port is right",
  wrong: "the port does not behave like the reference",
};

/** Requests up to this many characters are short enough to paste. */
const PASTEABLE = 400;

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en-US")} ${noun}${n === 1 ? "" : "s"}`;
}

/** What follows the verdict itself. */
export function verdictNote({ verdict, complete, passed, require }: Report): string {
  const partial = complete ? "" : " (incomplete: only some checks ran)";
  const gate =
    verdict === "exact" || verdict === "unchecked" || verdict === "wrong"
      ? ""
      : ` This ${passed ? "meets" : "is below"} --require ${require}.`;
  return `${partial}: ${MEANINGS[verdict]}.${gate}`;
}

export function findingTitle({ cause, stage, verdict }: Finding): string {
  const fault = stage === "answer" ? "no usable answer" : `${stage}, no known cause`;
  const unnamed = {
    exact: fault,
    close: "rounding",
    equivalent: "other draws",
    unchecked: "broken conversation",
    wrong: fault,
  };
  return `${cause ?? unnamed[verdict]} (${verdict})`;
}

/** Labelled lines that show a finding: its requests or a command, then the answers. `holcheck` is how to call it. */
export function evidence(finding: Finding, { command, seed, runs }: Report, holcheck: string): string[] {
  const { requests, offset, expected, actual, output, check } = finding;
  const port = command && printable(join(command)).replaceAll("\n", "\\n");
  const pasteable = requests.join().length <= PASTEABLE;
  const rows: [string, string][] = [];
  if (!pasteable) {
    // History may come from other checks, and the conversation is made of them.
    const alone = finding.stage !== "state" && check !== CONVERSATION.id;
    const again = `${alone ? `--only ${check} ` : ""}--seed ${seed}${runs === DEFAULTS.runs ? "" : ` --runs ${runs}`}`;
    rows.push([
      "requests",
      `${count(requests.length, "line")}, ending ${requests.at(-1)?.slice(0, 60)} ... (whole in the JSON report)`,
    ]);
    if (port) rows.push(["run", `${holcheck} check ${again} -- ${port}`]);
  } else if (port && requests.length > 0) {
    const lines = requests.map(quote).join(" ");
    // Only the deciding answer is of interest, and of a long one only the window.
    const last = requests.length > 1 && actual.length > 0 ? " | tail -n 1" : "";
    const window = offset > 0 ? ` | cut -d ' ' -f ${offset + 2}-${offset + 1 + actual.length}` : "";
    rows.push(["run", `${requests.length === 1 ? "echo" : "printf '%s\\n'"} ${lines} | ${port}${last}${window}`]);
  } else {
    rows.push(...requests.map((request): [string, string] => ["request", request]));
  }
  const from = offset > 0 ? `(from ${offset}) ` : "";
  if (expected.length > 0) rows.push(["expected", from + expected.join(" ")]);
  if (actual.length > 0) rows.push(["actual", from + actual.join(" ")]);
  // The bar keeps a CI runner from reading a port's line as a command.
  rows.push(...(output?.split("\n") ?? []).map((line, i): [string, string] => [i === 0 ? "output" : "", `| ${line}`]));
  return rows.map(([label, text]) => label.padEnd(10) + text);
}

export function foundBy({ check, checks }: Finding): string {
  return `Found by ${check}${checks.length > 1 ? ` and ${count(checks.length - 1, "other check")}` : ""}.`;
}

/** What was covered and what was not, as a label and a sentence each. */
export function coverageNotes({ checks, covered, unchecked, warnings, seed }: Report): [string, string][] {
  const ran = checks.filter(({ status }) => status !== "skipped");
  const failed = ran.filter(({ status }) => status === "failed").length;
  const cases = ran.reduce((sum, check) => sum + check.cases, 0);
  const { messages, streams, retransmissions, samples } = covered.largest;
  const sizes = [
    count(messages, "message"),
    count(streams, "stream"),
    count(retransmissions, "retransmission"),
    count(samples, "sample"),
  ];
  const total = covered.reached.length + covered.missed.length;
  const notes: [string, string][] = [
    ["Ran", `${count(cases, "case")} in ${count(ran.length, "check")} with seed ${seed}; ${failed} failed.`],
  ];
  if (covered.reached.length > 0) {
    notes.push(["Largest", `${sizes.join(", ")}.`]);
    notes.push([
      "Reached",
      `${covered.reached.length} of ${total} branches and guards of the reference: ${covered.reached.join(", ")}.`,
    ]);
    if (covered.missed.length > 0) notes.push(["Missed", `${covered.missed.join(", ")}.`]);
  }
  return [
    ...notes,
    ...unchecked.map((note): [string, string] => ["Unchecked", `${note}.`]),
    ...warnings.map((warning): [string, string] => ["Warning", warning]),
  ];
}

/** Why a check failed, as plain text. */
export function explainCheck(id: string, report: Report, holcheck: string): string {
  const findings = report.findings.filter(({ checks }) => checks.includes(id));
  if (findings.length === 0) return `${id} is below ${report.require}. Fix the findings of the other checks first.`;
  return findings
    .map((finding) =>
      [`${findingTitle(finding)}: ${finding.message}`, ...evidence(finding, report, holcheck)].join("\n"),
    )
    .join("\n\n");
}
