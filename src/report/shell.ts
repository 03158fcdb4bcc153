// Commands that a user can paste into the platform's own shell: sh, or cmd.exe on Windows.
import { quote } from "shlex";

export interface Shell {
  readonly quote: (word: string) => string;
  readonly join: (words: readonly string[]) => string;
  /** A command that prints these lines of the protocol. They are printable ASCII. */
  readonly print: (lines: readonly string[]) => string;
  /** What to pipe an answer through for its last line, and for some of its fields. Windows has nothing for either. */
  readonly filters?: { readonly lastLine: string; readonly fields: (from: number, to: number) => string };
  readonly python: string;
  /** What the name of a compiled program ends in. */
  readonly programSuffix: string;
  /** A command with one environment variable set. */
  readonly withVariable: (name: string, value: string, command: string) => string;
}

const POSIX: Shell = {
  quote,
  join: (words) => words.map(quote).join(" "),
  print(lines) {
    // In some shells, `echo` acts on a backslash.
    const isPlain = lines.length === 1 && !lines[0].includes("\\");
    return `${isPlain ? "echo" : "printf '%s\\n'"} ${lines.map(quote).join(" ")}`;
  },
  filters: { lastLine: "tail -n 1", fields: (from, to) => `cut -d ' ' -f ${from}-${to}` },
  python: "python3",
  programSuffix: "",
  withVariable: (name, value, command) => `${name}=${value} ${command}`,
};

/** Inside quotes, cmd.exe still expands %NAME%, so a percent sign steps out of them to be escaped. */
function quoteForCmd(word: string): string {
  if (/^[\w.:\\/=+@-]+$/.test(word)) return word;
  return `"${word.replace(/(\\*)("|$)/g, "$1$1$2$2").replaceAll("%", '"^%"')}"`;
}

/** The inside of a JavaScript string, with no character that cmd.exe or PowerShell acts on. */
function inertInNode(line: string): string {
  return line.replace(/[^\w .,:=+[\]{}-]/g, (character) => `\\x${character.charCodeAt(0).toString(16)}`);
}

const WINDOWS: Shell = {
  quote: quoteForCmd,
  // cmd.exe takes a forward slash in the program's path for the start of an option.
  join: ([program, ...args]) => [program.replaceAll("/", "\\"), ...args].map(quoteForCmd).join(" "),
  // `echo` means something else in each of Windows's two shells. Node is there wherever holcheck is.
  print: (lines) => `node -p "'${lines.map(inertInNode).join("\\n")}'"`,
  python: "python",
  programSuffix: ".exe",
  withVariable: (name, value, command) => `set ${name}=${value}&& ${command}`,
};

export const SHELLS = { posix: POSIX, windows: WINDOWS };
export const SHELL: Shell = process.platform === "win32" ? WINDOWS : POSIX;
