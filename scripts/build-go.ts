// Builds a Go program against a folder that holds the reference, which stays out of this repository.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export type Architecture = "amd64" | "arm64";
export const HOST: Architecture = process.arch === "arm64" ? "arm64" : "amd64";
export const ADAPTER = new URL("../ports/go/main.go", import.meta.url);

export interface GoProgram {
  command: string[];
  go: string;
  sha256: string;
}

export function buildGo(directory: string, main: URL, architecture: Architecture): GoProgram {
  const path = join(directory, "hol.go");
  if (!existsSync(path)) throw new Error(`There is no hol.go in ${directory}.`);
  const reference = readFileSync(path);
  const module = mkdtempSync(join(tmpdir(), "holcheck-go-"));
  process.once("exit", () => rmSync(module, { recursive: true, force: true }));
  mkdirSync(join(module, "kcp"));
  writeFileSync(join(module, "kcp", "hol.go"), reference);
  writeFileSync(join(module, "main.go"), readFileSync(main));
  writeFileSync(join(module, "go.mod"), "module holport\n\ngo 1.18\n");
  // GOAMD64=v1 has no fused multiply-add, so amd64 builds are strict.
  const env = { ...process.env, GOARCH: architecture, GOAMD64: "v1", CGO_ENABLED: "0" };
  execFileSync("go", ["build", "-o", "program", "."], { cwd: module, env, stdio: "inherit" });
  // macOS runs amd64 programs through Rosetta.
  const native = architecture === HOST || process.platform === "darwin";
  const emulator = native ? [] : [architecture === "amd64" ? "qemu-x86_64" : "qemu-aarch64"];
  return {
    command: [...emulator, join(module, "program")],
    go: execFileSync("go", ["env", "GOVERSION"], { encoding: "utf8" }).trim(),
    sha256: createHash("sha256").update(reference).digest("hex"),
  };
}
