// What differs between operating systems, tried on the built package: node test/platform.mjs
// It needs nothing but Node, so that it also runs where vitest does not, as under Wine.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { checkPort, formatReport } from "../dist/index.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const IS_WINDOWS = process.platform === "win32";
const folder = mkdtempSync(join(tmpdir(), "holcheck port "));
const adapter = join(folder, "adapter.mjs");
const FEW = { only: "state/samples" };
cpSync(join(ROOT, "ports", "node"), folder, { recursive: true });

const STEPS = {
  async "a right port passes"() {
    assert.equal((await checkPort({ command: ["node", adapter] }, { only: "fixtures/book" })).verdict, "exact");
  },

  async "a right port passes in rounds"() {
    assert.equal((await checkPort({ command: ["node", adapter] }, { ...FEW, batch: true })).verdict, "exact");
  },

  async "a script of the platform's shell starts"() {
    const script = join(folder, IS_WINDOWS ? "start.cmd" : "start");
    writeFileSync(script, IS_WINDOWS ? `@node "${adapter}"\r\n` : `#!/bin/sh\nnode "${adapter}"\n`, { mode: 0o755 });
    assert.equal((await checkPort({ command: [join(folder, "start")] }, FEW)).verdict, "exact");
  },

  async "a command that does not exist is named as such"() {
    assert.match((await checkPort({ command: ["holcheck-no-such-program"] }, FEW)).findings[0].message, /not found/);
  },

  async "a silent port is ended, with the process that it started"() {
    const beats = join(folder, "beats");
    const beating = `setInterval(() => require("fs").appendFileSync(process.argv[1], "."), 50)`;
    const silent = join(folder, "silent.cjs");
    writeFileSync(
      silent,
      `require("child_process").spawn(process.execPath, ${JSON.stringify(["-e", beating, beats])});`,
    );
    const { verdict } = await checkPort({ command: ["node", silent] }, { ...FEW, startupTimeout: 12 });
    assert.equal(verdict, "unchecked");
    await sleep(1000);
    const afterEnd = readFileSync(beats, "utf8");
    await sleep(1000);
    assert.equal(readFileSync(beats, "utf8"), afterEnd);
  },

  async "the command of a finding runs in the platform's shell"() {
    const model = join(folder, "model.mjs");
    writeFileSync(model, readFileSync(model, "utf8").replace("Math.ceil(", "Math.floor("));
    const report = await checkPort({ command: ["node", adapter] }, FEW);
    const [, command] = /^ +run +(.*)$/m.exec(formatReport(report, "text"));
    assert.match(execSync(command, { encoding: "utf8" }), new RegExp(`^ok ${report.findings[0].actual[0]} `));
  },

  async "the platform's shell passes on a request with a string in it"() {
    const { SHELL } = await import("../dist/report/shell.js");
    const line = String.raw`simulate 1 mode="a\u0020%PATH%&'$b" backoff=[1,2]`;
    assert.equal(execSync(SHELL.print([line]), { encoding: "utf8" }).trim(), line);
  },
};

for (const [title, step] of Object.entries(STEPS)) {
  try {
    await step();
    console.log(`passed: ${title}`);
  } catch (error) {
    console.log(`FAILED: ${title}\n${error.message}`);
    process.exitCode = 1;
  }
}
rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
