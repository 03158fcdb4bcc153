import pc from "picocolors";
import wrapAnsi from "wrap-ansi";
import type { Report } from "../check/report.ts";
import { findingLines } from "./finding-lines.ts";
import type { Style } from "./style.ts";
import { findingTitle, foundBy, headline, notesOn } from "./wording.ts";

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
      ...findingLines(finding, report, holcheck).map((line) => `   ${line}`),
    ].join("\n"),
  );
  const notes = notesOn(report, !report.passed).map(([label, text]) => paragraph(text, label.padEnd(11)));
  const [verdict, meaning] = headline(report);
  const first = bold((report.passed ? green : red)(verdict)) + meaning;
  return `${[first, ...findings, notes.join("\n")].join("\n\n")}\n`;
}
