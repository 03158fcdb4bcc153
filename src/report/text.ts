import pc from "picocolors";
import wrapAnsi from "wrap-ansi";
import type { Report } from "../check/report.ts";
import { evidenceLines } from "./finding-lines.ts";
import type { Style } from "./style.ts";
import { findingTitle, foundBy, headline, notesOn, partLines } from "./wording.ts";

const WIDTH = 100;

function paragraph(text: string, label: string): string {
  return label + wrapAnsi(text, WIDTH - label.length).replaceAll("\n", `\n${" ".repeat(label.length)}`);
}

export function notesAsText(report: Report, isBrief = false): string {
  return notesOn(report, isBrief)
    .map(([label, text]) => paragraph(text, label.padEnd(11)))
    .join("\n");
}

export function toText(report: Report, style: Style): string {
  const { bold, dim, green, red } = pc.createColors(style.colour);
  const findings = report.findings.map((finding, i) =>
    [
      `${bold(`${i + 1}. ${findingTitle(finding)}`)}  ${dim(foundBy(finding))}`,
      paragraph(finding.message, "   "),
      ...evidenceLines(finding, report, style).map((line) => line && `   ${line}`),
      ...(finding.advice ? ["", paragraph(finding.advice, "   ")] : []),
    ].join("\n"),
  );
  const [verdict, meaning] = headline(report, style);
  const first = bold((report.passed ? green : red)(verdict)) + meaning;
  const notes = notesAsText(report, !report.passed);
  return `${[first, ...findings, partLines(report).join("\n"), notes].filter(Boolean).join("\n\n")}\n`;
}
