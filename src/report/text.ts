import pc from "picocolors";
import wrapAnsi from "wrap-ansi";
import type { Finding, Report } from "../check/report.ts";
import { evidenceLines } from "./finding-lines.ts";
import type { Style } from "./style.ts";
import { findingTitle, foundBy, headline, notesOn, partLines } from "./wording.ts";

const WIDTH = 100;

function paragraph(text: string, label: string): string {
  return label + wrapAnsi(text, WIDTH - label.length).replaceAll("\n", `\n${" ".repeat(label.length)}`);
}

export function notesAsText(report: Report, isBrief = false): string {
  return notesOn(report, isBrief, report.unchecked.length > 0 ? [report.unchecked.join("; ")] : [])
    .map(([label, text]) => paragraph(text, label.padEnd(12)))
    .join("\n");
}

export function toText(report: Report, style: Style): string {
  const { bold, dim, green, red } = pc.createColors(style.colour);
  const titleOf = (finding: Finding, i: number): string => bold(`${i + 1}. ${findingTitle(finding)}`);
  const inOneLine = (finding: Finding, i: number): string =>
    `${titleOf(finding, i)}  ${finding.message.split(/(?<=\.) /)[0]}`;
  const inFull = (finding: Finding, i: number): string =>
    [
      `${titleOf(finding, i)}  ${dim(foundBy(finding))}`,
      paragraph(finding.message, "   "),
      ...evidenceLines(finding, report, style).map((line) => line && `   ${line}`),
      ...(finding.advice ? ["", paragraph(finding.advice, "   ")] : []),
    ].join("\n");
  const findings = report.passed ? report.findings.map(inOneLine).join("\n") : report.findings.map(inFull).join("\n\n");
  const [verdict, meaning] = headline(report, style);
  const first = bold((report.passed ? green : red)(verdict)) + meaning;
  const notes = notesAsText(report, !report.passed);
  return `${[first, findings, partLines(report).join("\n"), notes].filter(Boolean).join("\n\n")}\n`;
}
