import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { run } from "../src/cli/program.ts";

export const ROOT = join(import.meta.dirname, "..");
export const BIN = join(ROOT, "dist/cli/main.js");
export const NODE_PORT = ["node", join(ROOT, "ports/node/adapter.mjs")];
export const misbehaving = (...args) => ["node", join(ROOT, "test/zoo/misbehave.mjs"), ...args];

const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function scratch() {
  folders.push(mkdtempSync(join(tmpdir(), "holcheck-")));
  return folders.at(-1);
}

/** Runs a command line in this process, where coverage sees it. */
export async function cli(args, { tty = false } = {}) {
  const output = { stdout: "", stderr: "" };
  const stream = (name) => ({
    write: (text) => (output[name] += text),
    ...(tty && { isTTY: true, hasColors: () => true }),
  });
  const words = typeof args === "string" ? args.split(" ").filter(Boolean) : args;
  const status = await run(words, { stdout: stream("stdout"), stderr: stream("stderr"), holcheck: "holcheck" });
  return { status, ...output };
}
