// The report as JUnit XML, valid under junit-10.xsd of Jenkins's xUnit plugin. That schema allows no `skipped` count on
// the root element, and at most three decimals in a time.
import { createRequire } from "node:module";
import type { CheckResult, Report } from "../check/report.ts";
import type { Style } from "./style.ts";
import { describeFinding, explainCheck, headline, notesOn, partLines } from "./wording.ts";

function resultElement({ status, verdict }: CheckResult): "skipped" | "error" | "failure" | undefined {
  if (status === "failed") return verdict === "unchecked" ? "error" : "failure";
  return status === "skipped" ? status : undefined;
}

export function toJunit(report: Report, style: Style): string {
  const countOf = (element: string): number => report.checks.filter((check) => resultElement(check) === element).length;
  const totals = {
    tests: report.checks.length,
    failures: countOf("failure"),
    errors: countOf("error"),
    time: report.checks.reduce((sum, { seconds = 0 }) => sum + seconds, 0).toFixed(3),
  };
  // Load xmlbuilder lazily. Loading it takes about 5% of a quick check's time, and most checks write no XML.
  const { create }: typeof import("xmlbuilder") = createRequire(import.meta.url)("xmlbuilder");
  const root = create("testsuites", { encoding: "UTF-8" }).att(totals);
  const name = `holcheck: ${report.verdict}${report.complete ? "" : " (incomplete)"}`;
  const suite = root.ele("testsuite", { name, ...totals, skipped: countOf("skipped") });
  const properties = suite.ele("properties");
  for (const name of ["verdict", "require", "complete", "seed"] as const) {
    properties.ele("property", { name, value: String(report[name]) });
  }
  for (const [i, check] of report.checks.entries()) {
    const { id, verdict, reason = "", seconds = 0 } = check;
    const classname = `holcheck.${id.split("/")[0]}`;
    const testCase = suite.ele("testcase", { classname, name: id, time: seconds.toFixed(3) });
    const element = resultElement(check);
    if (element === "skipped") {
      testCase.ele(element, { message: reason });
    } else if (element) {
      const text = explainCheck(id, report, (finding) => describeFinding(finding, report, style));
      const message = text.split("\n", 2).join(": ").replace(/: $/, "");
      testCase.ele(element, { message, type: String(verdict) }, text);
    }
    if (i > 0) continue;
    const notes = notesOn(report).map(([label, text]) => `${label}: ${text}`);
    testCase.ele("system-out", {}, [headline(report, style).join(""), ...partLines(report), ...notes].join("\n"));
  }
  return `${root.end({ pretty: true })}\n`;
}
