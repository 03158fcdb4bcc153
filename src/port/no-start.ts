// Error messages for a command that did not start, each with the fix.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "./command.ts";

export const CRLF_SHEBANG =
  "The script's first line ends in a Windows line ending (CRLF), so the system looks for an interpreter whose name " +
  "ends in a carriage return. Save the script with LF line endings, or put its interpreter in front of it.";
/** A file larger than this many bytes is assumed to be a binary, and is not read. */
const MAX_SCRIPT_BYTES = 1e6;

export function hasCrlfShebang({ command, cwd = "." }: Command): boolean {
  try {
    const path = resolve(cwd, command[0]);
    const stats = statSync(path);
    return stats.isFile() && stats.size < MAX_SCRIPT_BYTES && /^#![^\n]*\r\n/.test(readFileSync(path, "latin1"));
  } catch {
    return false;
  }
}

export function whyNoStart({ code }: { code?: string }, target: Command): string {
  if (code === "EACCES") return "The command is not executable. Make it so, or put its interpreter in front of it.";
  if (code === "ENOTDIR")
    return "The command could not be started: a part of its path is a file, not a folder (ENOTDIR).";
  if (code !== "ENOENT") return `The command could not be started: ${code}.`;
  if (hasCrlfShebang(target)) return CRLF_SHEBANG;
  const hint = /\s/.test(target.command[0])
    ? "Give it as separate words, not as one quoted string; for a shell line, use sh -c."
    : "Check its spelling, and that it is built or installed. A program in this folder needs ./ in front.";
  return `The command${target.cwd ? ", or its folder," : ""} was not found. ${hint}`;
}
