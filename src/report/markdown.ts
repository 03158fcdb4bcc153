import type { Finding, Report } from "../check/report.ts";
import { describeFailingRequest, findingLines } from "./finding-lines.ts";
import type { Style } from "./style.ts";
import { messageTable, type Rows } from "./table.ts";
import { findingTitle, foundBy, headline, notesOn, partLines } from "./wording.ts";

/**
 * Escapes Markdown outside code spans. Leaving code spans as they are is safe: a quoted value of the user's never has a
 * backtick, so it cannot open or close one.
 */
function escapeMarkdown(sentence: string): string {
  return sentence.replace(/`[^`]*`|[\\<[*_~&$@]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

/**
 * Wraps a port's output or a user's command in a code fence. Each line starts with a label or spaces, so none can close
 * the fence.
 */
function toCodeBlock(lines: string[]): string[] {
  return lines.length === 0 ? [] : [["```text", ...lines, "```"].join("\n")];
}

/** The first `left` columns hold words. The others hold numbers, and are aligned to the right. */
function toTable([headings, ...rows]: Rows, left = 0): string[] {
  if (rows.length === 0) return [];
  const rule = headings.map((_, column) => (column < left ? "---" : "---:"));
  return [[headings, rule, ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")];
}

function findingBlocks(finding: Finding, report: Report, style: Style): string[] {
  const marked = messageTable(finding).map((row) => row.map((cell) => (cell === "<" ? "**first wrong**" : cell)));
  const [request, ...basis] = describeFailingRequest(finding);
  return [
    `${escapeMarkdown(finding.message)} ${foundBy(finding)}`,
    ...(request ? [`Request: ${escapeMarkdown(request)}`] : []),
    ...toTable(marked),
    ...basis,
    ...toCodeBlock(findingLines(finding, report, style)),
    ...(finding.advice ? [finding.advice] : []),
  ];
}

function branchTable({ covered: { reached, missed, counts } }: Report): string[] {
  const rows = reached.map((name) => [name, counts[name]?.toLocaleString("en-US") ?? "some"]);
  if (rows.length === 0) return [];
  return toTable([["branch of the reference", "cases"], ...rows, ...missed.map((name) => [name, "0"])], 1);
}

export function toMarkdown(report: Report, style: Style): string {
  const findings = report.findings.flatMap((finding, i) => [
    `### ${i + 1}. ${findingTitle(finding)}`,
    ...findingBlocks(finding, report, style),
  ]);
  const rows = report.checks.map(({ id, status, verdict, cases }) => [`\`${id}\``, status, verdict ?? "", `${cases}`]);
  const [verdict, meaning] = headline(report, style);
  const blocks = [
    `## holcheck: ${report.passed ? "passed" : "failed"}`,
    `**${verdict}**${meaning}`,
    ...findings,
    ...partLines(report),
    "### Covered",
    notesOn(report)
      .map(([label, text]) => `- **${label}:** ${text}`)
      .join("\n"),
    ...branchTable(report),
    "<details><summary>Every check</summary>",
    ...toTable([["check", "status", "verdict", "cases"], ...rows], 3),
    "</details>",
  ];
  return `${blocks.join("\n\n")}\n`;
}
