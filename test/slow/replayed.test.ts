// --replay makes a failure come sooner. test/slow/replay.test.ts shows that it never makes a pass easier.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { ROOT, scratch, starterWith, storedFor } from "../support.ts";
import { build, QUICK } from "../zoo/build.ts";
import { DELIVERY } from "../zoo/faulty.ts";

const causesIn = ({ findings }) => findings.map(({ cause }) => cause);

describe("a replay", () => {
  const OLD_REPORT = `${ROOT}/test/stored/report-0.1.0.json`;
  const NO_BLOCKING = [DELIVERY, "arrival"];

  test("stops at a stored request that still fails, and else runs the check that this call asks for", async () => {
    const broken = { command: starterWith(NO_BLOCKING) };
    const path = await storedFor(broken, {
      ...QUICK,
      seed: 7,
      skip: "mean",
      allow: "seed-sign",
      require: "equivalent",
    });
    const { requests } = JSON.parse(readFileSync(path, "utf8")).findings[0];
    const fixed = await checkPort(build([]), { ...QUICK, replay: path });
    expect(fixed).toEqual(await checkPort(build([]), QUICK));
    const again = await checkPort(broken, { replay: path, report: path });
    expect(again).toMatchObject({ verdict: "wrong", depth: "normal", findings: [{ cause: "no-blocking", requests }] });
    expect(again.checks.filter(({ status }) => status === "passed")).toEqual([]);
  });

  /** A report whose one finding has this request. */
  function reportWith(check, line) {
    const path = `${scratch()}/report.json`;
    writeFileSync(path, JSON.stringify({ schema: 1, verdict: "wrong", findings: [{ check, requests: [line] }] }));
    return path;
  }

  test("sends a request beyond the depth, behind sizes that climb to it, and finds its part", async () => {
    const counts = [];
    const { simulate } = build(["rttMs / 2", "rttMs / 2 + (i >> 16)"]);
    const port = { simulate: (config, streams) => counts.push(config.count) && simulate(config, streams) };
    const replay = reportWith("compare/counts", "simulate 1 0.1 2 0 2 70000 9 1");
    const { findings } = await checkPort(port, { ...QUICK, only: "simulate", replay });
    expect([counts.slice(0, 3), findings]).toMatchObject([
      [4375, 17_500, 70_000],
      [{ verdict: "wrong", part: "trip" }],
    ]);
  });

  test("counts a request that is only rounded otherwise, against a check that compares", async () => {
    const port = { mean: (samples) => build([]).mean(samples) * (samples[0] === 777 ? 1 + 2 ** -52 : 1) };
    const verdictFor = async (check) =>
      (await checkPort(port, { ...QUICK, only: "mean", replay: reportWith(check, "mean 777 1") })).verdict;
    expect([await verdictFor("compare/samples"), await verdictFor("law/mean")]).toEqual(["close", "exact"]);
  });

  test.each([
    [{ only: "law/mean" }, "its functions are left out"],
    [{ only: "law/prefix" }, "its check is not selected"],
    [{ only: "compare/times", allow: "streams-guard" }, "streams-guard is allowed"],
  ])("names a request that %j leaves out", async (options, why) => {
    const replay = reportWith("compare/times", "simulate 1 0 2 0 2 1 1 0");
    expect((await checkPort(build([]), { ...QUICK, ...options, replay })).warnings).toContain(
      `The request \`simulate 1 0 2 0 2 1 1 0\` of finding 1 was not replayed: ${why}.`,
    );
  });

  test("refuses the report of a run that never finished", async () => {
    const report = `${scratch()}/report.json`;
    await checkPort(build([]), { report, onProgress: () => JSON.parse("") }).catch(() => {});
    await expect(checkPort(build([]), { replay: report })).rejects.toThrow("its run never finished");
  });

  test.each(["utf16le", "utf8"])("reads %s with a byte-order mark", async (encoding) => {
    const replay = `${scratch()}/report.json`;
    writeFileSync(replay, `\ufeff${readFileSync(OLD_REPORT, "utf8")}`, encoding);
    expect(causesIn(await checkPort(build(NO_BLOCKING), { replay }))).toEqual(["no-blocking"]);
  });

  test.each(["0.1.0", "0.2.0", "0.3.0", "0.4.0"])("reads a report that %s wrote", async (version) => {
    const replay = `${ROOT}/test/stored/report-${version}.json`;
    const stillBroken = build([...NO_BLOCKING, "samples.length === 0 ? 0 : ", ""]);
    expect(causesIn(await checkPort(stillBroken, { replay })).sort()).toEqual(["no-blocking", "no-samples"]);
    expect((await checkPort(build([]), { ...QUICK, replay })).passed).toBe(true);
  });

  test("explains a failure that has changed", async () => {
    const other = build(["samples.length === 0 ? 0 : ", "samples.length === 0 ? 1 : "]);
    expect((await checkPort(other, { replay: OLD_REPORT })).findings).toMatchObject([{ actual: [1] }]);
  });

  test.each([
    ["<html>", "is not JSON"],
    ['{"schema": 2, "findings": []}', "not a holcheck report"],
    [readFileSync(OLD_REPORT, "utf8").replace('"mean"\n', '"rm -rf"\n'), "not a request"],
    [readFileSync(OLD_REPORT, "utf8").replace("0.5 2 0 2 2 1 1", "1 2 0 2 2 1 1"), "lossRate must be"],
  ])("refuses a file that it cannot use: %#", async (text, message) => {
    const path = `${scratch()}/report.json`;
    writeFileSync(path, text);
    await expect(checkPort(build([]), { replay: path })).rejects.toThrow(message);
  });
});
