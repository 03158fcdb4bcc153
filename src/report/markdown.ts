import type { Report } from "../check/report.ts";
import { findingLines } from "./finding-lines.ts";
import type { Style } from "./style.ts";
import { findingTitle, foundBy, headline, notesOn } from "./wording.ts";

/**
 * Words from a port or a user go here and nowhere else. Every line starts with a label or spaces, so none ends the
 * fence.
 */
function fenced(lines: string[]): string[] {
  return lines.length === 0 ? [] : [["```text", ...lines, "```"].join("\n")];
}

function branchTable({ covered: { reached, missed, counts } }: Report): string[] {
  // A report from 0.1.0 has no counts.
  const rows = [
    ...reached.map((name) => [name, counts?.[name]?.toLocaleString("en-US") ?? "some"]),
    ...missed.map((name) => [name, 0]),
  ];
  const lines = [
    "| branch of the reference | cases |",
    "| --- | ---: |",
    ...rows.map((row) => `| ${row.join(" | ")} |`),
  ];
  return reached.length === 0 ? [] : [lines.join("\n")];
}

export function toMarkdown(report: Report, { holcheck }: Style): string {
  const findings = report.findings.flatMap((finding, i) => [
    `### ${i + 1}. ${findingTitle(finding)}`,
    `${finding.message} ${foundBy(finding)}`,
    ...fenced(findingLines(finding, report, holcheck)),
  ]);
  const rows = report.checks.map(
    ({ id, status, verdict, cases }) => `| \`${id}\` | ${status} | ${verdict ?? ""} | ${cases} |`,
  );
  const [verdict, meaning] = headline(report);
  const blocks = [
    `## holcheck: ${report.passed ? "passed" : "failed"}`,
    `**${verdict}**${meaning}`,
    ...findings,
    "### Covered",
    notesOn(report)
      .map(([label, text]) => `- **${label}:** ${text}`)
      .join("\n"),
    ...branchTable(report),
    "<details><summary>Every check</summary>",
    ["| check | status | verdict | cases |", "| --- | --- | --- | ---: |", ...rows].join("\n"),
    "</details>",
  ];
  return `${blocks.join("\n\n")}\n`;
}
