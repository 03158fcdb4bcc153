import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { vi } from "vitest";
import { run } from "../src/cli/program.ts";
import { checkPort } from "../src/index.ts";
import { edited, QUICK } from "./zoo/build.ts";

export const ROOT = join(import.meta.dirname, "..");
export const BIN = join(ROOT, "dist/cli/main.js");
export const NODE_PORT = ["node", join(ROOT, "ports/node/adapter.mjs")];
export const misbehaving = (...args) => ["node", join(ROOT, "test/zoo/misbehave.mjs"), ...args];

const folders = [];

/** test/setup.ts calls this after each file. */
export function removeScratch() {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
}

export function scratch() {
  folders.push(mkdtempSync(join(tmpdir(), "holcheck-")));
  return folders.at(-1);
}

/** The command of a copy of the Node starter, with these edits to its model. */
export function starterWith(edits, folder = scratch()) {
  cpSync(join(ROOT, "ports/node"), folder, { recursive: true });
  writeFileSync(join(folder, "model.mjs"), edited(edits));
  return ["node", join(folder, "adapter.mjs")];
}

/** The path of a JSON report on this port. */
export async function storedFor(port, options = QUICK) {
  const path = `${scratch()}/report.json`;
  await checkPort(port, { ...options, report: path });
  return path;
}

/** A killed process that nobody has reaped yet counts as gone. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export const pidsIn = (file) => readFileSync(file, "utf8").trim().split(" ").map(Number);
export const eventually = (assertion) => vi.waitFor(assertion, { timeout: 30_000 });

/** Runs a command line in this process, where coverage sees it. */
export async function cli(args, { tty = false, onStderr = () => {} } = {}) {
  const output = { stdout: "", stderr: "" };
  const stream = (name) => ({
    write(text) {
      if (name === "stderr") onStderr(text);
      output[name] += text;
    },
    ...(tty && { isTTY: true, hasColors: () => true }),
  });
  const words = typeof args === "string" ? args.split(" ").filter(Boolean) : args;
  const status = await run(words, { stdout: stream("stdout"), stderr: stream("stderr"), holcheck: "holcheck" });
  return { status, ...output };
}

/** Runs `holcheck record` on a command. `file` is where it was told to write. */
export async function recordOf(command, fields = [], options = "--depth quick", file = `${scratch()}/reference.json`) {
  const words = [...fields.flatMap((field) => ["--field", field]), ...options.split(" ").filter(Boolean)];
  return { ...(await cli(["record", file, ...words, "--", ...command])), file };
}

/** Recorded by 0.4.0 from Go on amd64, at depth quick. `KCP` in test/zoo/changed.ts is its port. */
export const STORED_RECORDING = join(ROOT, "test/stored/recording-0.4.0.json");

/** Remembers what `make` gives for each argument, so that tests can share costly work and still pass alone. */
export function once(make) {
  const made = new Map();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key);
  };
}
