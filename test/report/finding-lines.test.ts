import { execSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { checkPort, formatReport } from "../../src/index.ts";
import { FUNCTION_NAMES } from "../../src/model/functions.ts";
import { findingLines } from "../../src/report/finding-lines.ts";
import { render } from "../../src/report/formats.ts";
import { SHELLS } from "../../src/report/shell.ts";
import { BIN, cli, scratch, starterWith } from "../support.ts";
import { build } from "../zoo/build.ts";
import { REGROUPED } from "../zoo/changed.ts";
import { DELIVERY, RANK, STREAM } from "../zoo/faulty.ts";

const STYLE = { colour: false, caller: "command line", holcheck: `node ${BIN}` };
const OPTIONS = { seed: 1, runs: 100, depth: "normal", allowed: [], functions: FUNCTION_NAMES };

test("under --batch, the command to paste keeps the requirement that the port falls short of", async () => {
  const command = starterWith(REGROUPED);
  const options = { batch: true, require: "exact", depth: "quick", only: "fixtures/guards" };
  const [, words] = /holcheck check (.*) -- /.exec(formatReport(await checkPort({ command }, options)));
  expect((await cli(["check", ...words.split(" "), "--", ...command])).status).toBe(1);
});

test("a run that passes has one line for each finding, and one note on what was not checked", async () => {
  const port = build([...REGROUPED, RANK, "Math.ceil((p * sorted.length) / 100)"]);
  const report = await checkPort(port, { depth: "quick", skip: "law" });
  const [, findings, notes] = formatReport(report).split("\n\n");
  expect(findings).toMatch(/^1\. .*rounding \(close\) {2}Message .*\n2\. percentile: rank-rounding .*alone\.$/);
  expect([report.unchecked.length > 1, notes.match(/^Not tested/gm).length]).toEqual([true, 1]);
});

test("on Windows a finding's command needs nothing but cmd.exe and Node", () => {
  const finding = {
    check: "compare/runs",
    requests: ["random 1 2", "mean 1"],
    offset: 0,
    expected: [],
    actual: [1],
    messages: [],
  };
  const report = { ...OPTIONS, command: ["./my port/port.exe", "100%"] };
  expect(findingLines(finding, report, STYLE, SHELLS.windows).at(-1)).toBe(
    `run       node -p "'random 1 2\\nmean 1'" | ".\\my port\\port.exe" "100"^%""`,
  );
  expect(findingLines({ ...finding, offset: 9 }, report, STYLE, SHELLS.windows).at(-1)).toContain(" check --only");
});

describe("a finding whose request is too long to show", () => {
  const finding = {
    check: "compare/samples",
    requests: [`mean${" 1".repeat(300)}`],
    offset: 0,
    expected: [],
    actual: [],
    messages: [],
  };
  const report = { ...OPTIONS, command: ["port"], functions: ["simulate", "mean", "summarize"] };

  test("points to a JSON report only where one is written", () => {
    expect(findingLines(finding, report, STYLE)[0]).toContain("--report holcheck.json writes them whole");
    expect(findingLines(finding, report, { ...STYLE, jsonFile: "r.json" })[0]).toContain("given whole in r.json");
  });

  test("has a command that still skips what was skipped", () => {
    expect(findingLines(finding, report, STYLE)[1]).toContain("--only compare/samples --skip percentile");
  });
});

describe("the command of a finding, pasted into a shell,", () => {
  async function pasted(edits, only) {
    const starter = starterWith(edits, `${scratch()}/my port's $HOME`);
    const report = await checkPort({ command: starter }, { only, seed: 5, runs: 20 });
    const [, command] = /^ +run +(.*)$/m.exec(render(report, "text", STYLE));
    return { finding: report.findings[0], output: execSync(`${command} || true`, { encoding: "utf8" }) };
  }

  test("gives the wrong answer", async () => {
    const { finding, output } = await pasted([DELIVERY, "arrival"], "law/stream-order");
    expect(output).toBe(`ok ${finding.actual.join(" ")}\n`);
  });

  test("gives it around the difference, where the answer is long", async () => {
    const { finding, output } = await pasted([STREAM, `(${STREAM}) & 255`], "compare/streams");
    expect(output.trim().split(" ").map(Number)).toEqual(finding.actual);
  });

  test("runs the check again, where the request is long", async () => {
    const { output } = await pasted(["samples.reduce(", "samples.slice(0, 200).reduce("], "compare/sample-counts");
    expect(output).toMatch(/^wrong.*1\. mean.*with seed 5/s);
  });
});

test("for functions, only a call that leaves state behind is printed as `after`", async () => {
  const textFor = async (edits, only) =>
    formatReport(await checkPort(build(edits, { generator: "mulberry", random: false }), { only }));
  const ofLaw = await textFor(
    ["i % Math.max(streams, 1)", "streams > count ? 0 : i % Math.max(streams, 1)"],
    "law/spare-streams",
  );
  expect([/^ +with +seed/m.test(ofLaw), /^ +after /m.test(ofLaw)]).toEqual([true, false]);
  expect(await textFor(["draws(seed)", "(kept.one ??= draws(seed))"], "law/repeatable")).toMatch(/^ +after +seed/m);
});
