// Builds commands that a user can paste into the platform's shell: sh, or cmd.exe on Windows.
import { quote } from "shlex";

export interface Shell {
  readonly quote: (word: string) => string;
  readonly join: (words: readonly string[]) => string;
  /** Returns a command that prints these request lines, which must be printable ASCII. */
  readonly print: (lines: readonly string[]) => string;
  /** Commands that cut a port's output down to its last line, or to a range of fields. Undefined on Windows. */
  readonly filters?: { readonly lastLine: string; readonly fields: (from: number, to: number) => string };
  readonly python: string;
  /** The file extension of a compiled program. */
  readonly programSuffix: string;
  /** Returns `command` with one environment variable set. */
  readonly withVariable: (name: string, value: string, command: string) => string;
}

const POSIX: Shell = {
  quote,
  join: (words) => words.map(quote).join(" "),
  print(lines) {
    // In some shells, `echo` interprets backslashes.
    const isPlain = lines.length === 1 && !lines[0].includes("\\");
    return `${isPlain ? "echo" : "printf '%s\\n'"} ${lines.map(quote).join(" ")}`;
  },
  filters: { lastLine: "tail -n 1", fields: (from, to) => `cut -d ' ' -f ${from}-${to}` },
  python: "python3",
  programSuffix: "",
  withVariable: (name, value, command) => `${name}=${value} ${command}`,
};

/** Quotes a word for cmd.exe. It expands %NAME% even inside quotes, so each % is moved outside them and escaped. */
function quoteForCmd(word: string): string {
  if (/^[\w.:\\/=+@-]+$/.test(word)) return word;
  return `"${word.replace(/(\\*)("|$)/g, "$1$1$2$2").replaceAll("%", '"^%"')}"`;
}

/**
 * Escapes a line for use in a JavaScript string literal, leaving no character that cmd.exe or PowerShell interprets.
 */
function escapeForNode(line: string): string {
  return line.replace(/[^\w .,:=+[\]{}-]/g, (character) => `\\x${character.charCodeAt(0).toString(16)}`);
}

const WINDOWS: Shell = {
  quote: quoteForCmd,
  // cmd.exe takes a forward slash in the program's path for the start of an option.
  join: ([program, ...args]) => [program.replaceAll("/", "\\"), ...args].map(quoteForCmd).join(" "),
  // `echo` behaves differently in cmd.exe and PowerShell, so use Node, which holcheck needs anyway.
  print: (lines) => `node -p "'${lines.map(escapeForNode).join("\\n")}'"`,
  python: "python",
  programSuffix: ".exe",
  withVariable: (name, value, command) => `set ${name}=${value}&& ${command}`,
};

export const SHELLS = { posix: POSIX, windows: WINDOWS };
export const SHELL: Shell = process.platform === "win32" ? WINDOWS : POSIX;
