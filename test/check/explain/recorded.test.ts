// A check against a recording, from its options to its findings.
import { execSync } from "node:child_process";
import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { checkPort, formatReport } from "../../../src/index.ts";
import { cli, recordOf, STORED_RECORDING, scratch, starterWith } from "../../support.ts";
import { build } from "../../zoo/build.ts";
import { KCP, REGROUPED } from "../../zoo/changed.ts";
import { SENT } from "../../zoo/faulty.ts";

const check = (edits, options) =>
  checkPort(build([...KCP.edits, ...edits]), { reference: STORED_RECORDING, ...options });

describe("the finding", () => {
  test("is the smallest failing case, with no part and no cause, and what all failing cases share", async () => {
    const { findings } = await check(KCP.bugs["has < for <= in its cap"]);
    expect(findings).toMatchObject([{ verdict: "wrong", part: null, cause: null, stage: "delays" }]);
    expect(findings[0].requests).toEqual([expect.stringMatching(/^simulate( \S+){5} 1 \S+ 1 maxBackoff=(4|64) /)]);
    expect(findings[0].message).toMatch(
      / All \d+ failing runs have .*maxBackoff 4 or 64.*\. Of the \d+ such runs, \d+ pass\.$/,
    );
  });

  test.each([
    [["rtoFactor > 0", "rtoFactor >= 0"], "have an RTO factor at or below 0"],
    [[SENT, "const sent = (i & 4095) * intervalMs;"], "or more messages"],
    [["const delays", "if (streams === 16) return []; const delays"], "have a stream count of 16"],
    [["samples, 90", "samples, 91"], "or more samples"],
  ])("on %j says %s", async (edits, words) => {
    expect((await check(edits)).findings).toMatchObject([{ message: expect.stringContaining(words) }]);
  });

  test("tells a function, and no command, how a key with capitals is spelled", async () => {
    const capped = (key) => ["attempt += timeout", `attempt += Math.min(timeout, arguments[0].${key} || Infinity)`];
    const { file } = await recordOf(starterWith(capped("maxRTO")), ["maxRTO=0,3"], "--only state/runs");
    const adviceFor = async (port) => (await checkPort(port, { reference: file, only: "simulate" })).findings[0].advice;
    expect(await adviceFor(build(capped("maxRto")))).toContain("the key `maxRTO`");
    expect(await adviceFor({ command: starterWith([]) })).toBeUndefined();
  });

  test("shows a summary by name, and its command has the named fields", async () => {
    const command = starterWith([...KCP.edits, "samples, 90", "samples, 10", "<= maxBackoff", "< maxBackoff"]);
    const { status, stdout } = await cli([
      "check",
      "--reference",
      STORED_RECORDING,
      "--only",
      "fixtures/guards,state",
      "--",
      ...command,
    ]);
    expect(status).toBe(1);
    expect(stdout).toMatch(/1 stream, maxBackoff \d+, maxAttempts \d\n/);
    expect(stdout).toMatch(/echo 'simulate .* maxBackoff=\d+ maxAttempts=\d' \|/);
    expect(stdout).toMatch(/expected +p50 .*, p90 3\n +actual +p50 .*, p90 1\n/);
    expect(stdout).not.toMatch(/Not judged|No fault seen/);
  });
});

describe("a port that cuts its delays to 100 ns", () => {
  const IN_TICKS = ["delivery - sent", "Math.trunc(1e4 * (delivery - sent)) / 1e4"];
  const ONLY = { only: "state/runs,fixtures/long" };

  test("is wrong, and is told how far off it is and of the option, unless it has a larger fault too", async () => {
    const messageFor = async (...edits) => (await check([...IN_TICKS, ...edits], ONLY)).findings[0].message;
    expect(await messageFor()).toMatch(/largest difference seen in a delay is 0\.00009\d ms.*the option `tolerance`/);
    expect(await messageFor("/ 1e4", "/ 1e4 + (count === 2)")).not.toContain("tolerance");
  });

  test("is told how far off it is under a tolerance that is too small, too", async () => {
    const { findings } = await check(IN_TICKS, { ...ONLY, tolerance: 0.00002 });
    expect(findings[0].message).toMatch(/largest difference seen in a delay is 0\.00009\d ms/);
  });

  test("passes with a tolerance, which the report gives and which makes it incomplete", async () => {
    const report = await check(IN_TICKS, { tolerance: 0.001 });
    expect(report).toMatchObject({ verdict: "close", passed: true, complete: false, tolerance: 0.001 });
    expect(formatReport(report)).toMatch(/^close \(incomplete: a tolerance of 0\.001 ms allowed\)/);
  });
});

test("a statistic that changes its samples is not blamed for failed runs", async () => {
  const sorting = ["Float64Array.from(samples).sort()", "samples.sort((a, b) => a - b)", "rttMs / 2", "rttMs"];
  const { findings } = await check(sorting, { only: "state" });
  expect(findings.find(({ cause }) => cause === "changes-input").checks).toEqual(["state/samples"]);
});

describe("the report", () => {
  test("names the recording, and says that a verdict is of its cases", async () => {
    const [headline] = formatReport(await check(REGROUPED)).split("\n");
    expect(headline).toMatch(
      /^close: .*recording-0\.4\.0\.json.* its cases, of up to 10,000 messages and [\d,]+ samples/,
    );
  });

  test("keeps the recording's name as text", async () => {
    const report = { ...(await check([], { only: "mean" })), passed: false, reference: "`<b>\n# x\u001b" };
    expect(new MarkdownIt({ html: true }).render(formatReport(report, "markdown"))).not.toMatch(
      /<b>|<h1>|(?!\n)\p{Cc}/u,
    );
  });

  test("keeps a field's value as text, in Markdown and in the command to paste", async () => {
    const value = "<b>[x](y) *`é`* \\n ##[error]'$HOME";
    const edits = ["const delays", `if (arguments[0].mode === ${JSON.stringify(value)}) rttMs++; const delays`];
    const { file } = await recordOf(starterWith(edits), [`mode=a,${JSON.stringify(value)}`], "--only state/runs");
    const report = await checkPort({ command: starterWith([]) }, { reference: file, only: "simulate" });
    const html = new MarkdownIt({ html: true }).render(formatReport(report, "markdown"));
    expect(html).not.toMatch(/<b>|<a |<em>|##\[/);
    const [, print] = /run +(.*) \| node/.exec(formatReport(report));
    expect(JSON.parse(execSync(print, { encoding: "utf8" }).split("mode=")[1])).toBe(value);
  });

  test("cannot be replayed", async () => {
    const report = `${scratch()}/report.json`;
    await check([], { only: "mean", report });
    await expect(checkPort(build([]), { replay: report })).rejects.toThrow("against a recording");
  });
});

test("an allowance leaves its cases out, and is a warning where they would pass", async () => {
  const options = { allow: "factor-guard", only: "simulate" };
  expect(await check(["rtoFactor > 0", "rtoFactor >= 0"], options)).toMatchObject({ verdict: "exact", warnings: [] });
  expect((await check([], options)).warnings).toEqual([expect.stringContaining("no longer needed")]);
});

test("a command is checked in rounds, on `simulate` alone", async () => {
  const command = starterWith(KCP.edits);
  const report = await checkPort({ command }, { reference: STORED_RECORDING, only: "fixtures/long", batch: true });
  expect(report).toMatchObject({ verdict: "exact", functions: ["simulate"] });
});
