import { Command, CommanderError } from "commander";
import { printable } from "../port/text.ts";
import { VERSION } from "../version.ts";
import { addCheck } from "./check.ts";
import { addInit } from "./init.ts";
import { addSimulate } from "./simulate.ts";
import type { Terminal } from "./terminal.ts";
import { addTimeline } from "./timeline.ts";

const WRONG_CALL = 2;

/** Runs a command line and gives its exit status. */
export async function run(args: string[], terminal: Terminal): Promise<number> {
  const complain = (message: string): unknown =>
    terminal.stderr.write(`${printable(message.trim().replace(/\s*\n\s*/g, " "))}\n`);
  let status = 0;
  const program = new Command("holcheck")
    .description("Check ports of the Go head-of-line-blocking simulator against the reference.")
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
      outputError: complain,
    });
  addCheck(program, terminal, (code) => {
    status = code;
  });
  for (const add of [addInit, addSimulate, addTimeline]) add(program, terminal);
  try {
    await program.parseAsync(args, { from: "user" });
    return status;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_CALL;
    // Any other error is holcheck's own. It must not exit with 1, which says that the port failed.
    if (error instanceof RangeError) complain(`error: ${error.message}`);
    else terminal.stderr.write(`${(error as Error).stack}\n`);
    return WRONG_CALL;
  }
}
