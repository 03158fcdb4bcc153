import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { formatReport } from "../../src/index.ts";
import { ROOT } from "../support.ts";

const STORED = ["0.1.0", "0.2.0", "0.3.0", "0.4.0"].flatMap((version) =>
  ["text", "junit", "markdown", "json"].map((format) => [version, format]),
);

test.each([
  ["The port lists `mode` in its `fields`, and the recording has no such field.", "stale-recording"],
  ["The port does not support `mean`.", "not-ported"],
])("a stored finding that says %j has the title %s", (message, title) => {
  const stored = JSON.parse(readFileSync(`${ROOT}/test/stored/report-0.4.0.json`, "utf8"));
  const findings = [{ ...stored.findings[0], verdict: "unchecked", part: null, cause: null, message }];
  expect(formatReport({ ...stored, findings })).toContain(`1. ${title} (unchecked)`);
});

test.each(["0.6.0", "0.10.0", "1.0.0"])("a finding of release %s keeps its cause, whatever it says", (version) => {
  const stored = JSON.parse(readFileSync(`${ROOT}/test/stored/report-0.4.0.json`, "utf8"));
  const findings = [{ ...stored.findings[0], message: "The port does not support `mean`." }];
  const text = formatReport({ ...stored, version, findings });
  expect(text).toContain("no-blocking");
  expect(text).not.toContain("not-ported");
});

test.each(STORED)("a report that %s stored is given whole as %s", (version, format) => {
  const stored = JSON.parse(readFileSync(`${ROOT}/test/stored/report-${version}.json`, "utf8"));
  const text = formatReport(stored, format);
  for (const { cause, requests } of stored.findings) expect(text).toMatch(new RegExp(`${cause}.*${requests[0]}`, "s"));
  expect(text).not.toContain("undefined");
});
