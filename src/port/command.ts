import * as v from "valibot";
import { validateOptions } from "../option-checks.ts";
import { UsageError } from "../usage-error.ts";

export interface Command {
  /** The program and its arguments. They are not passed through a shell. */
  readonly command: readonly string[];
  /** The folder to run it in. */
  readonly cwd?: string;
}

export function validateCommand(target: Command): void {
  const command = target?.command;
  if (!Array.isArray(command) || !command[0] || !command.every((word) => typeof word === "string")) {
    throw new UsageError('command must be the program and its arguments, such as ["python3", "adapter.py"]');
  }
  validateOptions(target, { cwd: v.string("a string") });
}
