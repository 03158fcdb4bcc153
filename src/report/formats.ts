import type { Report } from "../check/report.ts";
import { refuse } from "../model/validate.ts";
import { toJunit } from "./junit.ts";
import { toMarkdown } from "./markdown.ts";
import { type Format, LIBRARY_STYLE, type Style } from "./style.ts";
import { toText } from "./text.ts";
import { upgradeReport } from "./upgrade.ts";

const RENDERERS: Record<Format, (report: Report, style: Style) => string> = {
  text: toText,
  json: (report) => `${JSON.stringify(report, null, 2)}\n`,
  junit: toJunit,
  markdown: toMarkdown,
};

export function render(report: Report, format: Format, style: Style): string {
  if (!Object.hasOwn(RENDERERS, format)) refuse("format", `one of ${Object.keys(RENDERERS).join(", ")}`, format);
  return RENDERERS[format](report, style);
}

/** Renders a report in one of the formats of `holcheck check --format`. It accepts stored reports of any release. */
export function formatReport(report: Report, format: Format = "text"): string {
  return render(format === "json" ? report : upgradeReport(report), format, LIBRARY_STYLE);
}
