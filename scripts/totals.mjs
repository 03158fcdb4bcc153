// Adds up vitest's JSON reports. On GitHub Actions it also writes the totals, with coverage, to the job summary.
import { appendFileSync, readFileSync } from "node:fs";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));
const reports = process.argv.slice(2).map(read);
const sum = (count) => reports.reduce((total, report) => total + count(report), 0);

// A file that fails to load has no failed test, and still counts as a failure.
const brokenFiles = ({ testResults }) =>
  testResults.filter(
    (file) => file.status === "failed" && !file.assertionResults.some(({ status }) => status === "failed"),
  ).length;
const failed = sum((report) => report.numFailedTests + brokenFiles(report));
const skipped = sum((report) => report.numPendingTests + report.numTodoTests);
const totals = `${sum((report) => report.numPassedTests)} passed, ${failed} failed, ${skipped} skipped`;

if (process.env.GITHUB_STEP_SUMMARY) {
  const { lines, branches } = read("coverage/coverage-summary.json").total;
  appendFileSync(
    process.env.GITHUB_STEP_SUMMARY,
    `${totals}. Coverage: ${lines.pct}% of lines, ${branches.pct}% of branches.\n`,
  );
}
console.log(totals);
