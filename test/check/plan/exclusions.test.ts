import { describe, expect, test } from "vitest";
import { checkPort } from "../../../src/index.ts";
import { cli, misbehaving } from "../../support.ts";
import { build, checkEdited, KINDS, QUICK } from "../../zoo/build.ts";
import { SORT } from "../../zoo/faulty.ts";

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
      expect.stringMatching(/not-ported.*pass --only percentile\./),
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
