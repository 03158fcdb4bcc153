import pc from "picocolors";
import wrapAnsi from "wrap-ansi";
import type { Report } from "../check/result.ts";
import type { Style } from "./style.ts";
import { coverageNotes, evidence, findingTitle, foundBy, verdictNote } from "./wording.ts";

const WIDTH = 100;

function paragraph(text: string, label: string): string {
  return label + wrapAnsi(text, WIDTH - label.length).replaceAll("\n", `\n${" ".repeat(label.length)}`);
}

export function toText(report: Report, { colour, holcheck }: Style): string {
  const { bold, dim, green, red } = pc.createColors(colour);
  const findings = report.findings.map((finding, i) =>
    [
      `${bold(`${i + 1}. ${findingTitle(finding)}`)}  ${dim(foundBy(finding))}`,
      paragraph(finding.message, "   "),
      ...evidence(finding, report, holcheck).map((line) => `   ${line}`),
    ].join("\n"),
  );
  const notes = coverageNotes(report).map(([label, text]) => paragraph(text, label.padEnd(11)));
  const headline = bold((report.passed ? green : red)(report.verdict)) + verdictNote(report);
  return `${[headline, ...findings, notes.join("\n")].join("\n\n")}\n`;
}
