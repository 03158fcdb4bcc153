import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort, formatReport, mean, percentile, simulate, summarize } from "../../src/index.ts";
import { scratch } from "../support.ts";
import { build, checkEdited, KINDS, QUICK } from "../zoo/build.ts";
import { DELIVERY, FAULTY } from "../zoo/faulty.ts";

const model = { simulate, percentile, mean, summarize };
const GO = KINDS["Go's generator"];
const editsOf = (...names) => names.flatMap((name) => FAULTY.find((fault) => fault.name === name).edits);
const statusOf = (report, id) => report.checks.find((check) => check.id === id).status;

describe("a report", () => {
  test("of the model is exact and complete, reaches every branch, and skips the statistics", async () => {
    const report = await checkPort(build([]), { require: "exact" });
    expect(report).toMatchObject({ schema: 1, verdict: "exact", passed: true, complete: true, seed: 1, findings: [] });
    expect(report).toMatchObject({ depth: "normal", allowed: [], covered: { missed: [] } });
    expect(Object.keys(report.covered.counts)).toEqual(report.covered.reached);
    expect(report.unchecked).toEqual([
      expect.stringMatching(
        /more than 131,\d+ messages or more than 131,\d+ samples, and times and samples outside 1e-6 to 1e\+13/,
      ),
    ]);
    expect(report.covered.largest.messages).toBeGreaterThan(100_000);
    expect(report.covered.largest.retransmissions).toBeGreaterThan(2 ** 17);
    expect(statusOf(report, "statistics/randomness")).toBe("skipped");
  });

  test("of a port with its own generator rests on the statistics, and says what they cannot see", async () => {
    const report = await checkEdited([], KINDS["its own generator"], { ...QUICK, require: "equivalent" });
    expect(report).toMatchObject({ verdict: "equivalent", passed: true });
    expect(statusOf(report, "statistics/randomness")).toBe("passed");
    expect(report.unchecked.join()).toContain("does not answer `random`");
    expect(report.covered.missed).toEqual(["draw equal to the loss rate"]);
  });

  test("shows the smallest request, with the reference's answer beside the port's", async () => {
    const report = await checkEdited([DELIVERY, "arrival"], GO, QUICK);
    expect(report.findings).toEqual([
      expect.objectContaining({
        verdict: "wrong",
        cause: "no-blocking",
        part: "delivery",
        stage: "delivery",
        message: expect.stringContaining("delivers each message as it arrives"),
        requests: ["simulate 2 0.5 2 0 2 2 1 1"],
        offset: 0,
        expected: [17, 16],
        actual: [17, 1],
      }),
    ]);
    const failed = report.checks.filter(({ status }) => status === "failed").map(({ id }) => id);
    expect(report.findings[0].checks.toSorted()).toEqual(failed.toSorted());
    expect(await checkEdited([DELIVERY, "arrival"], GO, QUICK)).toEqual(report);
  });

  test("shows a long answer around its first difference", async () => {
    const { findings } = await checkEdited(editsOf("forgets streams every 4096 messages"), GO, {
      only: "compare/counts",
    });
    expect(findings[0]).toMatchObject({ cause: null, stage: "delivery", offset: 4094 });
    expect(findings[0].actual.slice(0, 2)).toEqual(findings[0].expected.slice(0, 2));
  });

  test("spells out numbers that JSON lacks", async () => {
    const { findings } = await checkEdited(editsOf("has no mean of nothing"), GO, { only: "*guards" });
    expect(findings[0]).toMatchObject({ requests: ["mean"], expected: [0], actual: ["NaN"] });
  });

  test("counts the cases that reach each branch", async () => {
    // Three lists with 11 values of p outside the range, one with three, and the empty list with five.
    const { covered } = await checkPort(model, { only: "compare/sample-guards" });
    expect(covered.counts).toEqual({
      "rank below the first": 3 * 6 + 2,
      "rank past the last": 3 * 5 + 1,
      "percentile of no samples": 5,
      "mean of no samples": 1,
    });
  });

  test("of the laws alone says that nothing was compared", async () => {
    const report = await checkPort(model, { ...QUICK, only: "law" });
    expect(formatReport(report, "text")).toMatch(/^the laws hold .*no function was compared/);
  });

  test("is written to the files asked for", async () => {
    const path = `${scratch()}/new/report.json`;
    const report = await checkPort(model, { only: "law/mean", report: path });
    expect(JSON.parse(readFileSync(path, "utf8"))).toEqual(report);
  });
});
