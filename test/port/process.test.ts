// Real processes with bad habits. Those that take a timeout to show are in test/slow/timeouts.test.ts.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkPort } from "../../src/index.ts";
import { BIN, cli, eventually, isRunning, misbehaving, NODE_PORT, pidsIn, ROOT, scratch } from "../support.ts";

const FEW = ["state/samples", "fixtures/guards"];
const check = (command, options) => checkPort({ command }, { only: FEW, ...options });

describe.concurrent("a right port stays exact", () => {
  test.each(["chatty", "windows", "progress"])("when %s", async (habit) => {
    expect(await check(misbehaving(habit))).toMatchObject({ verdict: "exact", findings: [], warnings: [] });
  });

  test("when killed once, with a warning", async () => {
    const report = await check(misbehaving("killed-once", `${scratch()}/mark`));
    const warnings = [expect.stringContaining("killed from outside once")];
    expect(report).toMatchObject({ verdict: "exact", findings: [], warnings });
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
    ["six-digits", /prints too few.*float32/],
    ["sixteen-digits", "needs 17 digits"],
    ["comma", "It has a comma"],
    ["stillborn", "exited with status 3 before its first answer"],
    ["twice", "more answers than it got requests"],
    ["farewell", "more answers than it got requests"],
  ])("%s", async (habit, message) => {
    const report = await check(misbehaving(habit));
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

  test("a port that fails to start, with the error's own line", async () => {
    const deep =
      "Error.stackTraceLimit = 50; (function f(n) { if (n === 0) throw new Error('no' + ' config'); f(n - 1); })(40)";
    expect((await check(["node", "-e", deep])).findings[0].output).toContain("Error: no config");
  });

  test("a file that is not executable", async () => {
    const file = `${scratch()}/port`;
    writeFileSync(file, "");
    expect((await check([file])).findings[0].message).toContain("not executable");
  });
});

describe.concurrent("a request that gets no answer is wrong", () => {
  test.each([
    ["killed", "was killed by SIGSEGV"],
    ["erring", "answered with an error"],
  ])("%s", async (habit, message) => {
    const { verdict, findings } = await check(misbehaving(habit));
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

  test("a crash from deep down shows the error's own line", async () => {
    const { findings } = await check(misbehaving("throwing-from-deep"));
    expect(findings[0].output).toContain("TypeError: the cause itself");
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

describe.concurrent("a port that fails as it exits", () => {
  test.each([
    ["grumpy", "exited with status 3", { output: expect.stringContaining("leak of 8 bytes") }],
    ["aborting", "killed by SIGABRT", {}],
  ])("is wrong, unless that is allowed: %s", async (habit, words, more) => {
    const finding = { cause: "fails-at-exit", part: null, message: expect.stringContaining(words), ...more };
    expect(await check(misbehaving(habit))).toMatchObject({ verdict: "wrong", findings: [finding] });
    expect(await check(misbehaving(habit), { allow: "fails-at-exit" })).toMatchObject({
      passed: true,
      complete: false,
    });
  });

  test("is wrong in rounds as well", async () => {
    const report = await check(misbehaving("grumpy"), { batch: true });
    expect(report).toMatchObject({ verdict: "wrong", findings: [{ cause: "fails-at-exit" }] });
  });
});

test("a port does not inherit the package that npx was told to run", () => {
  const env = { ...process.env, npm_command: "exec", npm_config_package: "./holcheck.tgz" };
  const port = ["sh", "-c", 'test -z "$npm_config_package" && exec "$@"', "sh", ...NODE_PORT];
  expect(spawnSync("node", [BIN, "check", "--only", "state/samples", "--", ...port], { env }).status).toBe(0);
});

describe.concurrent("no process outlives the check", () => {
  test("on an error in holcheck itself, which costs one line and status 2", async () => {
    const file = `${scratch()}/pids`;
    const onStderr = (text) => text.includes("law/mean") && null.broken;
    const result = await cli(["check", "--only", "law/mean", "--", ...misbehaving("parent", file)], {
      tty: true,
      onStderr,
    });
    expect([result.status, result.stderr]).toEqual([2, expect.stringMatching(/^[^\n]*error: [^\n]*broken[^\n]*\n$/)]);
    await eventually(() => expect(pidsIn(file).filter(isRunning)).toEqual([]));
  });

  test("in a worker thread, which hears no signal", async () => {
    const file = `${scratch()}/pids`;
    const code = `import("${ROOT}/dist/index.js").then(({ checkPort }) => checkPort({ command: ${JSON.stringify(misbehaving("stuck-parent", file))} }))`;
    const host = spawn("node", ["-e", "new worker_threads.Worker(process.argv[1], { eval: true })", code]);
    await eventually(() => expect(pidsIn(file).filter(isRunning)).toHaveLength(2));
    host.kill("SIGINT");
    await eventually(() => expect(pidsIn(file).filter(isRunning)).toEqual([]));
  });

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
