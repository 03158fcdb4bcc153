// Tests that wait out a timeout. Each timeout is far longer than a right answer takes on a busy machine.
import { describe, expect, test } from "vitest";
import { checkPort, mean, openPort } from "../../src/index.ts";
import { misbehaving, recordOf, scratch } from "../support.ts";
import { build, QUICK } from "../zoo/build.ts";
import { DELIVERY } from "../zoo/faulty.ts";

const FEW = { only: ["state/samples", "fixtures/guards"], timeout: 10 };
const check = (command, options) => checkPort({ command }, { ...FEW, ...options });

describe.concurrent("a port", () => {
  test("that floods its output before it answers is exact", async () => {
    const report = await check(misbehaving("flooding"), { timeout: undefined });
    expect(report).toMatchObject({ verdict: "exact", findings: [], warnings: [] });
  });

  test.each([false, true])("that stalls once is exact, with a warning, where batch is %s", async (batch) => {
    const report = await check(misbehaving("stalling-once", `${scratch()}/mark`), { batch });
    expect(report).toMatchObject({
      verdict: "exact",
      findings: [],
      warnings: [expect.stringContaining("stalled once")],
    });
  });

  test("that skips an answer stops `record` at that request, and not at a later one that got its answer", async () => {
    const { status, stderr } = await recordOf(misbehaving("skipping"), [], "--depth quick --only mean --timeout 10");
    expect([status, stderr]).toEqual([2, expect.stringMatching(/gave no answer.*request: mean\n$/)]);
  });

  test.each([
    ["skipping", false],
    ["hanging", false],
    ["spinning", false],
    ["hanging", true],
  ])("that is %s is wrong, and has that traced to its request, where batch is %s", async (habit, batch) => {
    const { verdict, findings } = await check(misbehaving(habit), { batch });
    expect(verdict).toBe("wrong");
    expect(findings[0]).toMatchObject({
      requests: ["mean"],
      message: expect.stringContaining("no answer within 10 s"),
    });
  });

  test("that leaves an answer out is shown with the chatter that came instead", async () => {
    const { findings } = await check(misbehaving("musing"));
    expect(findings).toMatchObject([{ requests: ["mean"], output: "nothing to average" }]);
  });

  test.each([
    ["utf-16", false, "writes UTF-16"],
    ["no-ok", false, "starts with `ok`"],
    ["stderr", false, "Answers go to stdout"],
    ["silent", true, "HOLCHECK_REQUESTS"],
  ])("that is %s gives no first answer, and is unchecked", async (habit, batch, message) => {
    const report = await check(misbehaving(habit), { batch, startupTimeout: 15 });
    expect(report).toMatchObject({ verdict: "unchecked", findings: [{ message: expect.stringContaining(message) }] });
  });

  test("that never exits under batch costs the whole wait once, and gets a warning", async () => {
    const options = { ...QUICK, only: "state/samples", batch: true, startupTimeout: 15, timeout: 86_400 };
    const warnings = [expect.stringContaining("did not exit")];
    expect(await check(misbehaving("lingering"), options)).toMatchObject({ verdict: "exact", warnings });
  });

  test("that is open and hangs rejects with the request and its output, and goes on", async () => {
    const port = await openPort({ command: misbehaving("musing"), timeout: 10 });
    await expect(port.mean([])).rejects.toThrow(
      /no answer within 10 s.*timeout.*\nrequest: mean\n\| nothing to average/s,
    );
    expect(await port.mean([1, 3])).toBe(2);
    await port.close();
  });

  test("that never settles its promise is a hang, which hides nothing in the other functions", async () => {
    const stuck = (samples) => (samples.length === 3 ? new Promise(() => {}) : mean(samples));
    const report = await checkPort({ ...build([DELIVERY, "arrival"]), mean: stuck }, { ...QUICK, timeout: 10 });
    expect(report.findings).toMatchObject([
      { verdict: "wrong", part: null, message: expect.stringContaining("`mean`") },
      { cause: "no-blocking" },
    ]);
    expect(report.parts).toMatchObject({ percentile: "sound", mean: "hidden" });
    expect(report.checks).toContainEqual(expect.objectContaining({ id: "compare/samples", status: "failed" }));
  });
});

// This blocks the event loop, so it runs by itself.
test("a function that loops for ever is interrupted, and is a hang with its request", async () => {
  const report = await checkPort(build(["draw() < lossRate", "draw() >= lossRate"]), { ...QUICK, timeout: 10 });
  const message = expect.stringContaining("`simulate` did not return within 10 s");
  expect(report.findings).toMatchObject([
    { verdict: "wrong", message, requests: [expect.stringMatching(/^simulate 1 0 /)] },
  ]);
  expect(report.parts.percentile).toBe("sound");
});
