// Options for a port in progress: some functions only, a deliberate deviation, and a fix to confirm.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort, formatReport } from "../src/index.ts";
import { cli, misbehaving, NODE_PORT, ROOT, scratch, starterWith } from "./support.ts";
import { build, checkEdited, KINDS, QUICK } from "./zoo/build.ts";
import { DELIVERY, LOOP, SEED, SENT, SORT } from "./zoo/faulty.ts";

const GO = KINDS["Go's generator"];
const NAMES = ["simulate", "percentile", "mean", "summarize"];
const causesIn = ({ findings }) => findings.map(({ cause }) => cause);

describe("a port with some of the functions", () => {
  test.each(NAMES)("is asked for %s alone under `only`", async (name) => {
    const called = new Set();
    const port = build([]);
    const watched = Object.fromEntries(NAMES.map((one) => [one, (...args) => called.add(one) && port[one](...args)]));
    expect(await checkPort(watched, { ...QUICK, only: name })).toMatchObject({
      verdict: "exact",
      complete: false,
      functions: [name],
    });
    expect([...called]).toEqual([name]);
  });

  test("is told the option that checks what it has", async () => {
    const { percentile, mean, simulate } = build([]);
    const messageFor = async (port) => (await checkPort(port, QUICK)).findings.map(({ message }) => message).join();
    expect(await messageFor({ percentile })).toContain('{ only: "percentile" }');
    expect(await messageFor({ percentile, mean, simulate })).toContain('{ skip: "summarize" }');
    const { status, stdout } = await cli(["check", "--depth", "quick", "--", ...misbehaving("only", "percentile")]);
    expect([status, stdout.replace(/\s+/g, " ")]).toEqual([
      2,
      expect.stringMatching(/not ported yet.*pass --only percentile\./),
    ]);
  });

  test.each(NAMES)("passes as a process that has only %s, and is still caught shortening its numbers", async (name) => {
    const options = { ...QUICK, only: name };
    expect((await checkPort({ command: misbehaving("only", name) }, options)).verdict).toBe("exact");
    expect((await checkPort({ command: misbehaving("six-digits") }, options)).findings[0].message).toContain(
      "shortens numbers",
    );
  });

  test("still has its bugs found", async () => {
    const report = await checkEdited([SORT, "Float64Array.from(samples)"], GO, { ...QUICK, only: "percentile" });
    expect(causesIn(report)).toEqual(["unsorted"]);
  });
});

describe("an allowance", () => {
  const REFUSES_STREAMS = [SENT, `${SENT} if (streams < 1) throw new Error("no streams");`];

  test("is offered by the finding, accepts that deviation, and marks the report", async () => {
    expect((await checkEdited(REFUSES_STREAMS, GO, QUICK)).findings[0].message).toContain("--allow streams-guard");
    const report = await checkEdited(REFUSES_STREAMS, GO, { ...QUICK, allow: "streams-guard" });
    expect(report).toMatchObject({ verdict: "exact", complete: false, allowed: ["streams-guard"], warnings: [] });
    expect(formatReport(report, "text")).toMatch(/^exact \(incomplete: streams-guard allowed\)/);
  });

  test("hides no other guard", async () => {
    const edits = [...REFUSES_STREAMS, "rtoFactor > 0", "rtoFactor >= 0"];
    expect(causesIn(await checkEdited(edits, GO, { ...QUICK, allow: "streams-guard" }))).toEqual(["factor-guard"]);
  });

  test.each([
    ["seed-refused", [SEED, `seed < 0 ? missing() : ${SEED}`]],
    ["seed-32-bits", [SEED, "goRandom(BigInt.asIntN(32, BigInt(seed)))"]],
    ["changes-input", [SORT, "samples.sort((a, b) => a - b)"]],
    ["no-samples", ["samples.length === 0 ? 0 : ", ""]],
  ])("for %s leaves the port exact", async (allow, edits) => {
    const report = await checkEdited(edits, { generator: "go", random: false }, { ...QUICK, allow, skip: "summarize" });
    expect(report).toMatchObject({ verdict: "exact", findings: [], warnings: [] });
  });

  test("for `changes-input` still has the answers judged", async () => {
    const report = await checkEdited([SORT, "samples.sort((a, b) => b - a)"], GO, { ...QUICK, allow: "changes-input" });
    expect(causesIn(report)).toEqual(["sorted-descending"]);
  });

  test.each(["streams-guard", "seed-sign", "changes-input"])(
    "for %s that is not needed is a warning",
    async (allow) => {
      expect((await checkEdited([], GO, { ...QUICK, allow })).warnings).toEqual([
        expect.stringContaining(`${allow} is no longer needed`),
      ]);
    },
  );
});

describe("a replay", () => {
  const OLD_REPORT = `${ROOT}/test/stored/report-0.1.0.json`;
  const NO_BLOCKING = [DELIVERY, "arrival"];
  const ran = ({ checks }) => checks.filter(({ status }) => status !== "skipped").map(({ id }) => id);

  test("says no before the fix and yes after it, in one start each, with the report's options", async () => {
    const path = `${scratch()}/report.json`;
    const broken = starterWith(NO_BLOCKING);
    const first = await checkPort({ command: broken }, { ...QUICK, seed: 7, skip: "mean", report: path });
    const again = await checkPort({ command: broken }, { replay: path, report: path });
    expect(again).toMatchObject({
      verdict: "wrong",
      starts: 1,
      findings: [{ cause: "no-blocking", requests: first.findings[0].requests }],
    });
    const fixed = await checkPort({ command: NODE_PORT }, { replay: path });
    expect(fixed).toMatchObject({
      verdict: "exact",
      complete: false,
      starts: 1,
      seed: 7,
      depth: "quick",
      command: NODE_PORT,
    });
    expect(ran(fixed)).toEqual(["protocol/conversation", first.findings[0].check]);
  });

  test("is not fooled by a fix of the one request", async () => {
    const patched = build([DELIVERY, `count === 2 ? ${DELIVERY} : arrival`]);
    expect((await checkPort(patched, { replay: OLD_REPORT })).verdict).toBe("wrong");
  });

  test("runs the check again where the finding's requests show nothing by themselves", async () => {
    const path = `${scratch()}/report.json`;
    const port = build([LOOP, "while (i > 0 && draw() < lossRate) attempt += timeout;"]);
    await checkPort(port, { ...QUICK, report: path });
    expect(await checkPort(port, { replay: path })).toMatchObject({ verdict: "wrong", findings: [{ stage: "draws" }] });
  });

  test("reads a report that 0.1.0 wrote", async () => {
    const stillBroken = build([...NO_BLOCKING, "samples.length === 0 ? 0 : ", ""]);
    expect(causesIn(await checkPort(stillBroken, { replay: OLD_REPORT })).sort()).toEqual([
      "no-blocking",
      "no-samples",
    ]);
    expect((await checkPort(build([]), { replay: OLD_REPORT })).passed).toBe(true);
  });

  test("explains a failure that has changed", async () => {
    const other = build(["samples.length === 0 ? 0 : ", "samples.length === 0 ? 1 : "]);
    expect((await checkPort(other, { replay: OLD_REPORT })).findings).toMatchObject([{ actual: [1] }]);
  });

  test.each([
    ["<html>", "not a JSON report"],
    ['{"schema": 2, "findings": []}', "not a holcheck report"],
    ['{"schema": 1, "findings": []}', "no findings"],
    [readFileSync(OLD_REPORT, "utf8").replace('"mean"\n', '"rm -rf"\n'), "not a request"],
    [readFileSync(OLD_REPORT, "utf8").replace("0.5 2 0 2 2 1 1", "1 2 0 2 2 1 1"), "lossRate must be"],
  ])("refuses a file that it cannot use: %#", async (text, message) => {
    const path = `${scratch()}/report.json`;
    writeFileSync(path, text);
    await expect(checkPort(build([]), { replay: path })).rejects.toThrow(message);
  });
});
