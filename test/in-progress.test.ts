// Options for a port in progress: some functions only, and a deliberate deviation.
import { describe, expect, test } from "vitest";
import { checkPort, formatReport } from "../src/index.ts";
import { cli, misbehaving } from "./support.ts";
import { build, checkEdited, KINDS, QUICK } from "./zoo/build.ts";
import { SEED, SENT, SORT } from "./zoo/faulty.ts";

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
    expect((await checkEdited(REFUSES_STREAMS, GO, QUICK)).findings[0].advice).toContain('{ allow: "streams-guard" }');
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
