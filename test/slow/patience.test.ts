// Tests that wait: the defaults at their real length, and ports that are slow to start.
import { spawn } from "node:child_process";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { BIN, eventually, misbehaving, pidsIn, scratch } from "../support.ts";

const check = (command, options) => checkPort({ command }, { only: ["state/samples", "fixtures/guards"], ...options });

describe.concurrent("waiting", () => {
  test.each([
    ["slow-files", { only: "mean", batch: true }],
    ["quadratic", { only: "mean" }],
    ["slow", {}],
    ["building 30000", {}],
  ])("with the default waits, a port that is %s is exact", async (habit, options) => {
    const report = await checkPort({ command: misbehaving(...habit.split(" ")) }, options);
    expect(report).toMatchObject({ verdict: "exact", findings: [], warnings: [] });
    if (!options.batch) expect(report.starts).toBe(1);
  });

  test.each([
    ["unflushed", "unchecked", /only once its input is closed.*batch: true/],
    ["no-newline", "unchecked", "end the answer with a newline"],
    ["hanging", "wrong", "no answer within 10 s"],
  ])("with the default waits, a port that is %s is %s", async (habit, verdict, message) => {
    const findings = [{ message: expect.stringMatching(message) }];
    expect(await check(misbehaving(habit))).toMatchObject({ verdict, findings });
  });

  test("a port whose answer never ends is wrong", async () => {
    const { verdict, findings } = await check(misbehaving("endless"), { timeout: 10 });
    expect(verdict).toBe("wrong");
    // The flood also holds up later requests. Whether that makes a second finding depends on the machine's speed.
    expect(findings[0]).toMatchObject({ requests: ["mean"], message: expect.stringContaining("without a newline") });
  });

  test.each(["silent", "babbling"])("a port that is %s is unchecked", async (habit) => {
    expect(await check(misbehaving(habit), { startupTimeout: 6 })).toMatchObject({
      verdict: "unchecked",
      findings: [{ message: expect.stringContaining("no first answer within 6 s") }],
    });
  });

  test("a port that builds for longer than the checker waits for a flush is started only once", async () => {
    const report = await check(misbehaving("building", "12000"), { startupTimeout: 36, timeout: 10 });
    expect(report).toMatchObject({ verdict: "exact", starts: 1 });
  });

  test("a port may build behind a wrapper that reads its input ahead", async () => {
    const wrapper = `const port = require("child_process").spawn("node", process.argv.slice(1), { stdio: ["pipe", 1, 2] });
      process.stdin.on("data", (data) => port.stdin.write(data)).on("end", () => port.stdin.end());`;
    const command = ["node", "-e", wrapper, ...misbehaving("building", "5000").slice(1)];
    expect((await check(command, { startupTimeout: 12 })).verdict).toBe("exact");
  });

  test("a port that lingers after its input has ended gets a warning", async () => {
    expect(await check(misbehaving("lingering"))).toMatchObject({
      verdict: "exact",
      warnings: [expect.stringContaining("did not exit at the end of its input")],
    });
  });

  test("holcheck and the port may be paused for longer than the timeout", async () => {
    const file = `${scratch()}/pids`;
    const options = "check --depth quick --timeout 10 --format json --".split(" ");
    const holcheck = spawn("node", [BIN, ...options, ...misbehaving("parent", file)]);
    await eventually(() => expect(pidsIn(file)).toHaveLength(2));
    const [port] = pidsIn(file);
    process.kill(holcheck.pid, "SIGSTOP");
    process.kill(port, "SIGSTOP");
    await sleep(12_000);
    // The port goes first: once holcheck runs again, it may stop the port at any moment.
    process.kill(port, "SIGCONT");
    process.kill(holcheck.pid, "SIGCONT");
    expect(await json(holcheck.stdout)).toMatchObject({ verdict: "exact", warnings: [] });
  });
});
