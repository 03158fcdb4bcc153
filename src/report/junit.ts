import junit, { type Builder } from "junit-report-builder";
import type { Report } from "../check/result.ts";
import type { Style } from "./style.ts";
import { coverageNotes, explainCheck, verdictNote } from "./wording.ts";

export function toJunit(report: Report, { holcheck }: Style): string {
  // Its types describe a default export that its CommonJS build does not have.
  const builder = (junit as unknown as Builder).newBuilder();
  const suite = builder.testSuite().name(`holcheck: ${report.verdict}${report.complete ? "" : " (incomplete)"}`);
  for (const name of ["verdict", "require", "complete", "seed"] as const) suite.property(name, String(report[name]));
  for (const [i, { id, status, verdict }] of report.checks.entries()) {
    const testCase = suite
      .testCase()
      .className(`holcheck.${id.split("/")[0]}`)
      .name(id);
    if (i === 0) {
      const notes = coverageNotes(report).map(([label, text]) => `${label}: ${text}`);
      testCase.standardOutput([report.verdict + verdictNote(report), ...notes].join("\n"));
    }
    if (status === "skipped") testCase.skipped();
    if (status !== "failed") continue;
    const text = explainCheck(id, report, holcheck);
    const [headline] = text.split("\n");
    if (verdict === "unchecked") testCase.error(headline, verdict, text);
    else testCase.failure(headline, String(verdict)).stacktrace(text);
  }
  return `${builder.build()}\n`;
}
