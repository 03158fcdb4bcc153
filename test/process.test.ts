// Real processes with bad habits.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { checkPort } from "../src/index.ts";
import { BIN, misbehaving, scratch } from "./support.ts";

const FEW = ["state/samples", "fixtures/guards"];
const check = (command, options) => checkPort({ command }, { only: FEW, ...options });

/** A killed process that nobody has reaped yet counts as gone. */
function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const pidsIn = (file) => readFileSync(file, "utf8").trim().split(" ").map(Number);
const eventually = (assertion) => vi.waitFor(assertion, { timeout: 30_000 });

describe.concurrent("a right port stays exact", () => {
  test.each(["chatty", "windows", "flooding", "progress"])("when %s", async (habit) => {
    expect(await check(misbehaving(habit))).toMatchObject({ verdict: "exact", findings: [], warnings: [] });
  });

  test("when it builds for longer than the checker waits for a flush, and is started only once", async () => {
    const report = await check(misbehaving("building", "4000"), { startupTimeout: 12, timeout: 3 });
    expect(report).toMatchObject({ verdict: "exact", starts: 1 });
  });

  test("when it builds behind a wrapper that reads its input ahead", async () => {
    const wrapper = `const port = require("child_process").spawn("node", process.argv.slice(1), { stdio: ["pipe", 1, 2] });
      process.stdin.on("data", (data) => port.stdin.write(data)).on("end", () => port.stdin.end());`;
    const command = ["node", "-e", wrapper, ...misbehaving("building", "5000").slice(1)];
    expect((await check(command, { startupTimeout: 12 })).verdict).toBe("exact");
  });

  test.each([
    ["stalling-once", "stalled once"],
    ["killed-once", "killed from outside once"],
  ])("when %s, with a warning", async (habit, warning) => {
    const report = await check(misbehaving(habit, `${scratch()}/mark`), { timeout: 3 });
    expect(report).toMatchObject({ verdict: "exact", findings: [], warnings: [expect.stringContaining(warning)] });
  });

  test("when holcheck and the port are paused for longer than the timeout", async () => {
    const file = `${scratch()}/pids`;
    const args = [
      "check",
      "--depth",
      "quick",
      "--timeout",
      "3",
      "--format",
      "json",
      "--",
      ...misbehaving("parent", file),
    ];
    const holcheck = spawn("node", [BIN, ...args]);
    await eventually(() => expect(pidsIn(file)).toHaveLength(2));
    const signal = (name) => [holcheck.pid, pidsIn(file)[0]].map((pid) => process.kill(pid, name));
    signal("SIGSTOP");
    await sleep(5000);
    signal("SIGCONT");
    expect(await json(holcheck.stdout)).toMatchObject({ verdict: "exact", warnings: [] });
  });

  test.each([
    ["lingering", "did not exit at the end of its input"],
    ["grumpy", "exited with status 7"],
  ])("when %s, with a warning", async (habit, warning) => {
    expect(await check(misbehaving(habit))).toMatchObject({
      verdict: "exact",
      warnings: [expect.stringContaining(warning)],
    });
  });

  test("or close, and writes its coverage once, at the end of the checks", async () => {
    const file = `${scratch()}/coverage`;
    const { verdict, unchecked } = await check(misbehaving("polite", file));
    expect([verdict, unchecked.join()]).toEqual(["close", expect.stringContaining("does not echo")]);
    expect(readFileSync(file, "utf8")).toBe("coverage");
  });
});

describe.concurrent("a broken conversation is unchecked, with its cause", () => {
  test.each([
    ["unflushed", /answers only once its input is closed.*--batch/],
    ["no-newline", "end the answer with a newline"],
    ["silent", "no first answer within 6 s"],
    ["babbling", "no first answer within 6 s"],
    ["utf-16", "writes UTF-16"],
    ["no-ok", "starts with `ok`"],
    ["stderr", "Answers go to stdout"],
    ["six-digits", /prints too few.*float32/],
    ["sixteen-digits", "needs 17 digits"],
    ["comma", "It has a comma"],
    ["stillborn", "exited with status 3 before its first answer"],
    ["twice", "more answers than it got requests"],
    ["farewell", "more answers than it got requests"],
  ])("%s", async (habit, message) => {
    const report = await check(misbehaving(habit), { startupTimeout: 6 });
    expect(report).toMatchObject({
      verdict: "unchecked",
      passed: false,
      findings: [{ message: expect.stringMatching(message) }],
    });
  });

  test("one surplus answer, traced to its request", async () => {
    expect(await check(misbehaving("twice-once"))).toMatchObject({
      verdict: "unchecked",
      findings: [{ requests: ["mean"] }],
    });
  });

  test.each([
    [["holcheck-no-such-program"], "was not found"],
    [["python3 adapter.py"], "separate words"],
    [[`${BIN}/port`], "ENOTDIR"],
  ])("the command %j", async (command, message) => {
    expect((await check(command)).findings[0].message).toContain(message);
  });

  test.each(["/bin/sh", "/usr/bin/env sh"])("a script whose first line is #!%s with CRLF", async (interpreter) => {
    const file = `${scratch()}/port`;
    writeFileSync(file, `#!${interpreter}\r\necho\r\n`, { mode: 0o755 });
    expect((await check([file])).findings[0].message).toContain("CRLF");
  });

  test("every check that was not reached fails", async () => {
    const { checks } = await check(["holcheck-no-such-program"]);
    const selected = checks.filter(({ reason }) => reason !== "not selected");
    expect(selected.map(({ status, verdict }) => `${status} ${verdict}`)).toEqual(Array(3).fill("failed unchecked"));
  });

  test("a file that is not executable", async () => {
    const file = `${scratch()}/port`;
    writeFileSync(file, "");
    expect((await check([file])).findings[0].message).toContain("not executable");
  });
});

describe.concurrent("a request that gets no answer is wrong", () => {
  test.each([
    ["skipping", "gave no answer within 2 s"],
    ["hanging", "gave no answer within 2 s"],
    ["spinning", "gave no answer within 2 s"],
    ["killed", "was killed by SIGSEGV"],
    ["erring", "answered with an error"],
    ["endless", "without a newline"],
  ])("%s", async (habit, message) => {
    const { verdict, findings } = await check(misbehaving(habit), { timeout: habit === "endless" ? 5 : 2 });
    expect(verdict).toBe("wrong");
    expect(findings[0]).toMatchObject({ requests: ["mean"], message: expect.stringContaining(message) });
  });

  test("a crash keeps the results so far, and shows only the end of stderr", async () => {
    const { checks, findings } = await check(misbehaving("crashing"));
    expect(checks.find(({ id }) => id === "state/samples").status).toBe("passed");
    expect(findings).toMatchObject([
      { cause: "no-samples", requests: ["mean"], output: expect.stringContaining("panic") },
    ]);
    expect(findings[0].output.split("\n").length).toBeLessThanOrEqual(12);
  });

  test("a missing answer is shown with the chatter that came instead", async () => {
    const { findings } = await check(misbehaving("musing"), { timeout: 2 });
    expect(findings).toMatchObject([{ requests: ["mean"], output: "nothing to average" }]);
  });

  test("a crash that happens once is not blamed on state", async () => {
    const { verdict, findings } = await check(misbehaving("crashing-once", `${scratch()}/mark`));
    expect([verdict, findings]).toMatchObject([
      "wrong",
      [{ stage: "answer", message: expect.stringContaining("did not happen again") }],
    ]);
  });

  test("a port that serves one request is shown two", async () => {
    const { findings } = await check(misbehaving("one-shot"), { only: "state/samples" });
    expect(findings).toMatchObject([{ message: expect.stringContaining("until the end of its input") }]);
    expect(findings[0].requests).toHaveLength(2);
  });

  test("a crash that needs history comes with it", async () => {
    const { findings } = await check(misbehaving("tiring"), { only: "state/samples" });
    expect(findings).toMatchObject([{ stage: "state", output: expect.stringContaining("out of handles") }]);
    expect(findings[0].requests.length).toBeGreaterThanOrEqual(21);
  });
});

describe.concurrent("no process outlives the check", () => {
  test("when it ends", async () => {
    const file = `${scratch()}/pids`;
    expect((await check(misbehaving("parent", file))).verdict).toBe("exact");
    await eventually(() => expect(pidsIn(file).filter(isRunning)).toEqual([]));
  });

  test.each(["SIGINT", "SIGTERM"])("on %s", async (signal) => {
    const file = `${scratch()}/pids`;
    const holcheck = spawn("node", [BIN, "check", "--", ...misbehaving("stuck-parent", file)]);
    await eventually(() => expect(pidsIn(file).filter(isRunning)).toHaveLength(2));
    holcheck.kill(signal);
    expect((await once(holcheck, "exit"))[1]).toBe(signal);
    await eventually(() => expect(pidsIn(file).filter(isRunning)).toEqual([]));
  });
});
