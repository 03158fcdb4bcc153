// --replay makes a failure come sooner. test/slow/replay.test.ts shows that it never makes a pass easier.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort } from "../src/index.ts";
import { NODE_PORT, ROOT, scratch, starterWith, storedFor } from "./support.ts";
import { build, QUICK } from "./zoo/build.ts";
import { DELIVERY } from "./zoo/faulty.ts";

const causesIn = ({ findings }) => findings.map(({ cause }) => cause);

describe("a replay", () => {
  const OLD_REPORT = `${ROOT}/test/stored/report-0.1.0.json`;
  const NO_BLOCKING = [DELIVERY, "arrival"];

  test("stops at a stored request that still fails, and else runs the whole check with the report's options", async () => {
    const broken = { command: starterWith(NO_BLOCKING) };
    const path = await storedFor(broken, { ...QUICK, seed: 7, skip: "mean" });
    const { requests } = JSON.parse(readFileSync(path, "utf8")).findings[0];
    const again = await checkPort(broken, { replay: path, report: path });
    expect(again).toMatchObject({ verdict: "wrong", findings: [{ cause: "no-blocking", requests }] });
    expect(again.checks.filter(({ status }) => status === "passed")).toEqual([]);
    const fixed = await checkPort({ command: NODE_PORT }, { replay: path });
    const whole = await checkPort({ command: NODE_PORT }, { ...QUICK, seed: 7, skip: "mean" });
    expect(fixed).toMatchObject({ verdict: "exact", seed: 7, depth: "quick", checks: whole.checks });
  });

  test.each(["utf16le", "utf8"])("reads %s with a byte-order mark", async (encoding) => {
    const replay = `${scratch()}/report.json`;
    writeFileSync(replay, `\ufeff${readFileSync(OLD_REPORT, "utf8")}`, encoding);
    expect(causesIn(await checkPort(build(NO_BLOCKING), { replay }))).toEqual(["no-blocking"]);
  });

  test.each(["0.1.0", "0.2.0"])("reads a report that %s wrote", async (version) => {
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
    ["<html>", "not a JSON report"],
    ['{"schema": 2, "findings": []}', "not a holcheck report"],
    [readFileSync(OLD_REPORT, "utf8").replace('"mean"\n', '"rm -rf"\n'), "not a request"],
    [readFileSync(OLD_REPORT, "utf8").replace("0.5 2 0 2 2 1 1", "1 2 0 2 2 1 1"), "lossRate must be"],
  ])("refuses a file that it cannot use: %#", async (text, message) => {
    const path = `${scratch()}/report.json`;
    writeFileSync(path, text);
    await expect(checkPort(build([]), { replay: path })).rejects.toThrow(message);
  });
});
