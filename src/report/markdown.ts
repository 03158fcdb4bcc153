import type { Report } from "../check/result.ts";
import type { Style } from "./style.ts";
import { coverageNotes, evidence, findingTitle, foundBy, verdictNote } from "./wording.ts";

/** Words from a port or a user go here and nowhere else. Every line starts with a label or spaces, so none ends the fence. */
function fenced(lines: string[]): string[] {
  return lines.length === 0 ? [] : [["```text", ...lines, "```"].join("\n")];
}

export function toMarkdown(report: Report, { holcheck }: Style): string {
  const findings = report.findings.flatMap((finding, i) => [
    `### ${i + 1}. ${findingTitle(finding)}`,
    `${finding.message} ${foundBy(finding)}`,
    ...fenced(evidence(finding, report, holcheck)),
  ]);
  const rows = report.checks.map(
    ({ id, status, verdict, cases }) => `| \`${id}\` | ${status} | ${verdict ?? ""} | ${cases} |`,
  );
  const blocks = [
    `## holcheck: ${report.passed ? "passed" : "failed"}`,
    `**${report.verdict}**${verdictNote(report)}`,
    ...findings,
    "### Covered",
    coverageNotes(report)
      .map(([label, text]) => `- **${label}:** ${text}`)
      .join("\n"),
    "<details><summary>Every check</summary>",
    ["| check | status | verdict | cases |", "| --- | --- | --- | ---: |", ...rows].join("\n"),
    "</details>",
  ];
  return `${blocks.join("\n\n")}\n`;
}
