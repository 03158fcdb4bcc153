// Reading a recording. Nothing but a whole one may lead to a pass.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { formatRecording, readRecording } from "../../../src/check/plan/recording.ts";
import { checkPort } from "../../../src/index.ts";
import { parseRequest } from "../../../src/port/request.ts";
import { cli, NODE_PORT, ROOT, recordOf, STORED_RECORDING, scratch } from "../../support.ts";
import { build } from "../../zoo/build.ts";
import { KCP, MODES, OF_THE_WALK, REGROUPED } from "../../zoo/changed.ts";

const textOf = (recording) => [...formatRecording(recording)].join("");
const TEXT = readFileSync(STORED_RECORDING, "utf8");

function saved(text, encoding = "utf8") {
  const file = `${scratch()}/reference.json`;
  writeFileSync(file, text, encoding);
  return file;
}

test("a recording that 0.4.0 stored is read whole: it passes a right port on every case, and fails a wrong one", async () => {
  const report = await checkPort(build(KCP.edits), { reference: STORED_RECORDING });
  expect(report).toMatchObject({ verdict: "exact", complete: true, depth: "quick", reference: STORED_RECORDING });
  const compared = report.checks.slice(1).reduce((sum, { cases }) => sum + cases, 0);
  expect(compared).toBe(JSON.parse(TEXT).cases.length);
  const wrong = build([...KCP.edits, ...KCP.bugs["has < for <= in its cap"]]);
  expect((await checkPort(wrong, { reference: STORED_RECORDING })).verdict).toBe("wrong");
});

test("so is one that 0.5.0 stored from Go, with fields of JSON, long lists and refusals", async () => {
  const reference = `${ROOT}/test/stored/recording-0.5.0.json`;
  const refusing = [...MODES.edits, "const delays", "if (streams < 1) throw new Error(); const delays"];
  const { verdict, checks, covered } = await checkPort(build(refusing), { reference });
  const compared = checks.slice(1).reduce((sum, { cases }) => sum + cases, 0);
  const { source } = JSON.parse(readFileSync(reference, "utf8"));
  expect([verdict, compared, covered.largest.samples]).toEqual(["exact", source.cases, 8200]);
  expect((await checkPort(build(MODES.edits), { reference })).verdict).toBe("wrong");
});

test("and a whole one of 0.5.0, where a plain sum stands for the delays that it does not keep", async () => {
  const reference = `${ROOT}/test/stored/recording-0.5.0-whole.json`;
  const check = (...edits) => checkPort(build([...MODES.edits, ...edits]), { reference });
  const { verdict, complete, checks } = await check();
  const compared = checks.slice(1).reduce((sum, { cases }) => sum + cases, 0);
  expect([verdict, complete, compared]).toEqual(["exact", true, 1735]);
  expect((await check(...REGROUPED)).verdict).toBe("close");
  expect((await check("delivery - sent", "delivery - sent + (i === 1001)")).verdict).toBe("wrong");
});

test("and one of 0.6.0, with weighted sums, invalid values and results that are lists", async () => {
  const reference = `${ROOT}/test/stored/recording-0.6.0.json`;
  const check = (...edits) => checkPort(build([...OF_THE_WALK, ...edits]), { reference });
  const { verdict, complete, checks } = await check();
  const compared = checks.slice(1).reduce((sum, { cases }) => sum + cases, 0);
  expect([verdict, complete, compared]).toEqual(["exact", true, 2820]);
  expect((await check(...REGROUPED)).verdict).toBe("close");
  expect((await check("delivery - sent", "delivery - sent + (i === 1001)")).verdict).toBe("wrong");
});

test.each([
  ["with CRLF", TEXT.replaceAll("\n", "\r\n")],
  ["by a formatter", JSON.stringify(JSON.parse(TEXT), null, 2)],
  ["with a byte-order mark", `\ufeff${TEXT}`],
  ["as UTF-16", `\ufeff${TEXT}`, "utf16le"],
])("a recording that was saved again %s is the same", (_, text, encoding) => {
  expect(readRecording(saved(text, encoding))).toEqual(readRecording(STORED_RECORDING));
});

test("a recording that was made with only some checks gives a report that says so", async () => {
  const completeWith = async (options) => {
    const { file } = await recordOf(NODE_PORT, [], `--depth quick ${options}`);
    return (await checkPort(build([]), { reference: file })).complete;
  };
  expect([await completeWith("--skip law"), await completeWith("--skip compare/ties")]).toEqual([true, false]);
});

test("the refusals that 0.4.0 counted and left out are said to be unchecked", async () => {
  const reference = saved(TEXT.replace('"refused":0', '"refused":3'));
  const { unchecked } = await checkPort(build([]), { reference, only: "mean" });
  expect(unchecked).toContain("requests that the reference refused as it was recorded: 3");
});

test("numbers that JSON lacks survive the file", () => {
  const request = { ...parseRequest("simulate 1 0 2 0 2 3 1 1"), further: {} };
  const cases = [{ check: "compare/runs", request, answer: [Infinity, -Infinity, Number.NaN] }];
  expect(readRecording(saved(textOf({ depth: "quick", fields: {}, ownCases: [], cases })))).toMatchObject({
    cases,
  });
});

test("so do fields and results whose names JavaScript's objects have too", () => {
  const values = { constructor: [1, 2], prototype: ["a"] };
  const cases = [{ check: "compare/samples", request: parseRequest("summarize"), answer: [0, 0, 0, 0], named: values }];
  const read = readRecording(saved(textOf({ depth: "quick", fields: values, invalid: values, ownCases: [], cases })));
  expect([read.fields, read.invalid, read.cases[0].named].map(Object.entries)).toEqual(
    Array(3).fill(Object.entries(values)),
  );
});

describe("one line names the cause, and the exit status is 2,", () => {
  const without = (start) => {
    const file = JSON.parse(TEXT);
    file.cases = file.cases.filter(({ request }) => !request.startsWith(start));
    return JSON.stringify({ ...file, source: { ...file.source, cases: file.cases.length } });
  };

  async function expectRefusal(options, message) {
    const { status, stdout, stderr } = await cli(["check", ...options, "--", "holcheck-no-such-program"]);
    expect([status, stdout, stderr]).toEqual([2, "", expect.stringMatching(/^error: .*\n$/)]);
    expect(stderr).toMatch(message);
  }

  test.each([
    ["empty", "", /cut short/],
    ["cut", TEXT.slice(0, 50_000), /cut short/],
    ["short of a line", TEXT.split("\n").toSpliced(9, 1).join("\n"), /has \d+ cases, and was recorded with/],
    ["a report", readFileSync(`${ROOT}/test/stored/report-0.2.0.json`), /not a file that `holcheck record` wrote/],
    ["a fixture", readFileSync(`${ROOT}/fixtures/ties.json`), /not a file that/],
    ["in a merge conflict", TEXT.replace("\n", "\n<<<<<<< HEAD\n"), /merge conflict.*git checkout --ours/],
    ["damaged in a sample", TEXT.replace('"mean 3 1 2"', '"mean 3 1x 2"'), /this is not a request/],
    ["null", "null", /not a file that/],
    ["of a later schema", TEXT.replace('"schema":1', '"schema":5'), /needs a later holcheck/],
    ["without its depth", TEXT.replace('"depth"', '"other"'), /damaged at source.depth/],
    ["damaged in a request", TEXT.replace("maxBackoff=0", "; rm"), /damaged at cases.0.request: this is not a request/],
    [
      "damaged in a field",
      TEXT.replace("maxBackoff=0", "maxBackoff=x"),
      /damaged at cases.0.request: .*not valid JSON/,
    ],
    [
      "damaged in an answer",
      TEXT.replace('"answer":[', '"answer":[null,'),
      /damaged at cases.0.answer.0: this is not a number/,
    ],
    ["damaged in a long run", TEXT.replace('"indices":[0,', '"indices":['), /its answer is not whole/],
    ["without the sum of a long run", TEXT.replace('"sum":', '"other":'), /its answer is not whole/],
    ["damaged in a name", TEXT.replace('"p90"', '"<b>"'), /name is not a plain word/],
    ["of an unknown check", TEXT.replace("state/runs 1", "state/other 1"), /`record` writes no such case/],
    ["of a law", TEXT.replace("state/runs 1", "law/prefix 1"), /`record` writes no such case/],
    ["without a function", without("mean"), /no cases of mean.*--skip mean/],
  ])("for a recording that is %s", (_, text, message) => expectRefusal(["--reference", saved(text)], message));

  test.each([
    ["whole", TEXT],
    ["cut", TEXT.slice(0, 50_000)],
  ])("for a recording that is %s, given as a report, which leaves it as it was", async (_, text) => {
    const file = saved(text);
    await expectRefusal(["--report", file], /a report would overwrite it.*--reference/);
    expect(readFileSync(file, "utf8")).toBe(text);
  });

  test("for --tolerance without a recording", () => expectRefusal(["--tolerance", "1us"], /needs --reference/));

  test("for one that is missing", () =>
    expectRefusal(["--reference", "none.json"], /none\.json cannot be.*no such file/));

  test.each([
    ["--seed 2", /--seed cannot go with --reference/],
    ["--runs 5", /--runs cannot go/],
    ["--replay r.json", /--replay cannot go/],
    ["--require equivalent", /--require equivalent cannot go/],
    ["--tolerance 2s", /tolerance must be a number of milliseconds from 0 to 1000/],
    ["--depth normal", /recorded at depth quick/],
    ["--only law,mean", /no cases of simulate.* in the selected checks/],
  ])("for a recording beside %s", (words, message) =>
    expectRefusal(["--reference", STORED_RECORDING, ...words.split(" ")], message),
  );
});
