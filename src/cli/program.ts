import { Command, CommanderError } from "commander";
import { escapeControls } from "../port/text.ts";
import { UsageError } from "../usage-error.ts";
import { VERSION } from "../version.ts";
import { addCheck } from "./check.ts";
import { addInit } from "./init.ts";
import { addRecord } from "./record.ts";
import { addSimulate } from "./simulate.ts";
import type { Terminal } from "./terminal.ts";
import { addTimeline } from "./timeline.ts";

/** The exit status for a usage error, or for a failure of holcheck itself. Status 1 means that the port failed. */
export const ERROR_STATUS = 2;

/** Returns a hint for a common mistake that commander's own message would not explain, or "". */
function hintFor(complaint: string, args: readonly string[]): string {
  if (complaint.includes("too many arguments") && args.some((arg) => /^,|,$/.test(arg))) {
    return " Write a list with no spaces, as in 1%,5%.";
  }
  const isPortOption =
    ["check", "record"].includes(args[0]) && !args.includes("--") && complaint.includes("unknown option");
  return isPortOption ? " If that is an option of the port, put -- in front of the port's command." : "";
}

function errorLine(message: string): string {
  return `${escapeControls(message.trim().replace(/\s*\n\s*/g, " "))}\n`;
}

/** Formats an error for stderr. A `UsageError` is the user's mistake, and any other error is holcheck's own. */
export function formatError(error: unknown): string {
  return errorLine(error instanceof UsageError ? `error: ${error.message}` : `error: holcheck itself failed: ${error}`);
}

/** Runs a command line, and returns its exit status. */
export async function run(args: string[], terminal: Terminal): Promise<number> {
  let status = 0;
  const program = new Command("holcheck")
    .description("Check ports of the Go head-of-line-blocking simulator against the reference.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: (complaint) => terminal.stderr.write(errorLine(complaint + hintFor(complaint, args))),
    });
  addCheck(program, args, terminal, (code) => {
    status = code;
  });
  addRecord(program, args, terminal);
  for (const add of [addInit, addSimulate, addTimeline]) add(program, terminal);
  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (!(error instanceof CommanderError)) terminal.stderr.write(formatError(error));
    else if (error.exitCode === 0) return 0;
    return ERROR_STATUS;
  }
}
