import { BatchPort } from "./batch.ts";
import type { Command } from "./command.ts";
import type { Port } from "./connection.ts";
import { ProcessPort, type ProcessSettings } from "./process.ts";

/**
 * Returns the `Port` for a command: one process on a pipe, or with `batch` a new process for each group of requests.
 */
export function makePort(command: Command, settings: ProcessSettings & { readonly batch: boolean }): Port {
  return settings.batch ? new BatchPort(command, settings) : new ProcessPort(command, settings);
}
