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

export const WRONG_CALL = 2;

/** The cure for a common slip, where commander's complaint alone would mislead. */
function cureFor(complaint: string, args: readonly string[]): string {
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

/**
 * A `UsageError` is a wrong call. Any other is holcheck's own. Neither may exit with 1, which says that the port
 * failed.
 */
export function complaintOf(error: unknown): string {
  return errorLine(error instanceof UsageError ? `error: ${error.message}` : `error: holcheck itself failed: ${error}`);
}

/** Runs a command line and gives its exit status. */
export async function run(args: string[], terminal: Terminal): Promise<number> {
  let status = 0;
  const program = new Command("holcheck")
    .description("Check ports of the Go head-of-line-blocking simulator against the reference.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: (complaint) => terminal.stderr.write(errorLine(complaint + cureFor(complaint, args))),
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
    if (!(error instanceof CommanderError)) terminal.stderr.write(complaintOf(error));
    else if (error.exitCode === 0) return 0;
    return WRONG_CALL;
  }
}
