import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readCasesFile } from "../../src/cli/cases-file.ts";
import { formatRequest } from "../../src/port/request.ts";
import { requestInWords } from "../../src/report/request-words.ts";
import { SHELLS } from "../../src/report/shell.ts";
import { scratch } from "../support.ts";

const folder = scratch();
function linesOf(text, encoding = "utf8") {
  writeFileSync(`${folder}/cases.txt`, text, encoding);
  return readCasesFile(`${folder}/cases.txt`).map(({ request }) => formatRequest(request));
}

const RUN = String.raw`simulate -9223372036854775808 0.02 83 12 1.5 3600 16.7 4 mode="a\u0020b" steps=[1,2] on=1`;

test.each([
  ["as it is sent", RUN],
  [
    "typed loosely",
    ' Simulate\t−9223372036854775808 .02 ８３ 12 1.50 3.6e3 16.7 +4 mode = "a b"  steps=[1, 2] on=true # ours',
  ],
  ["from a finding's `request`", `   request   ${RUN}`],
  ["from an error", `request: ${RUN}`],
  ["from a finding's `run`", `   run       ${SHELLS.posix.print([RUN])} | python3 simulate.py | cut -d ' ' -f 2-7`],
  ["from a finding's `run` on Windows", `   run       ${SHELLS.windows.print([RUN])} | port.exe`],
  ["from a JSON report", `        ${JSON.stringify(RUN)},`],
])("a run is read %s", (_, line) => {
  expect(linesOf(line)).toEqual([RUN]);
});

test.each(Object.entries(SHELLS))("each request of a finding's `run` is a case, in the shell %s", (_, shell) => {
  expect(linesOf(`   run       ${shell.print(["mean 1 2", RUN])} | ./port | tail -n 1`)).toEqual(["mean 1 2", RUN]);
});

test("a request is read from the words that a finding has for it", () => {
  const number = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: 0, max: 2 }));
  const size = fc.integer({ min: -1, max: 1_000_000 });
  const run = fc.record({
    name: fc.constant("simulate"),
    seed: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
    lossRate: fc.oneof(
      fc.double({ min: -1, max: 2, noNaN: true }),
      fc.nat(10_000).map((n) => n / 10_000),
    ),
    ...Object.fromEntries(["rttMs", "jitterMs", "rtoFactor", "intervalMs"].map((name) => [name, number])),
    count: size,
    streams: size,
    further: fc.record({ mode: fc.string(), steps: fc.array(fc.nat()), max_wait2: fc.nat() }, { requiredKeys: [] }),
  });
  const statistic = fc.record({
    name: fc.constantFrom("percentile", "mean", "summarize"),
    p: number,
    samples: fc.array(fc.oneof(number, fc.constantFrom(Number.NaN, Infinity)), { maxLength: 12 }),
  });
  const property = fc.property(fc.oneof(run, statistic), fc.constantFrom("   ", "Request: "), (request, label) => {
    const line = formatRequest(request);
    expect(linesOf(label + requestInWords(line))).toEqual([line]);
  });
  fc.assert(property, { numRuns: 500, seed: 1 });
});

test("a # starts a comment only outside a string", () => {
  expect(linesOf('simulate 1 0 2 0 2 1 1 1 region="eu #1" # the "main" one ...')).toEqual([
    String.raw`simulate 1 0 2 0 2 1 1 1 region="eu\u0020\u00231"`,
  ]);
});

test("a request with no samples is read from a finding's `run`, where it has no quotes", () => {
  expect(linesOf(`   run       ${SHELLS.posix.print(["mean"])} | ./port`)).toEqual(["mean"]);
});

test.each([
  ["on Linux", "# ours\n\nmean 1 2\npercentile 99.9 NaN -inf\nsummarize\n"],
  ["by Notepad", "\ufeffmean 1 2\r\n\r\n  # ours\r\npercentile 99.9 nan -Infinity\r\nsummarize"],
  ["by PowerShell", "\ufeffmean 1 2\r\npercentile 99.9 NaN -Infinity\r\nsummarize\r\n", "utf16le"],
])("a file that was saved %s is read", (_, text, encoding) => {
  expect(linesOf(text, encoding)).toEqual(["mean 1 2", "percentile 99.9 NaN -Infinity", "summarize"]);
});

test.each([
  ["random 1 2", /starts with simulate, percentile/],
  ["seed 145, 90% loss, RTT 200 ms", /starts with simulate, percentile/],
  ["the summary of 600 samples: 1, 1, 1, 1, ..., 1, 1", /lacks the whole request.*--report/],
  ["   requests  1 line, given whole in holcheck.json", /lacks the whole request/],
  ["   run       npx holcheck check --only compare/runs --reference r.json -- ./port", /lacks the whole request/],
  ["  summarize 1 2 3 ...", /lacks the whole request/],
  ["mean 1,5 2", /"1,5" is not a plain number/],
  ["simulate 1 5% 60 0 2 1 1 1", /"5%" is not a plain number/],
  ["simulate 1 0 60 0 2 1 1", /has 7 numbers, and needs the 8/],
  ["simulate 1 0 60 0 2 1.5 1 1", /whole number/],
  ["simulate 1.5 0 60 0 2 1 1 1", /seed as a whole number/],
  ["simulate 1 0 60 0 2 1000001 1 1", /up to 1,000,000 messages/],
  ["simulate 1 0 60 0 2 1 1 1 mode=a,b", /mode has more than one value/],
  ["percentile", /percentile P X/],
  ["mean 1 mode=a", /Only simulate takes fields/],
])("the line %s is refused, with its number", (line, message) => {
  expect(() => linesOf(`# ours\n${line}`)).toThrow(new RegExp(`cases\\.txt, line 2: .*${message.source}`));
});

test("too many cases, too large a file and a missing one are refused", () => {
  expect(linesOf("mean 1\n".repeat(1000))).toHaveLength(1000);
  expect(() => linesOf("mean 1\n".repeat(1001))).toThrow("line 1001: There may be up to 1,000 cases");
  expect(() => linesOf("#".repeat(10_000_001))).toThrow("up to 10 MB");
  expect(() => readCasesFile(`${folder}/none.txt`)).toThrow("no such file");
});
