import { BatchPort } from "./batch.ts";
import type { Command } from "./command.ts";
import type { Port } from "./connection.ts";
import { ProcessPort, type ProcessSettings } from "./process.ts";

/** The port that a command is: one process on a pipe, or a process for each round. */
export function portOf(command: Command, settings: ProcessSettings & { readonly batch: boolean }): Port {
  return settings.batch ? new BatchPort(command, settings) : new ProcessPort(command, settings);
}
