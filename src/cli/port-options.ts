// What `check` and `record` have in common: both start a port's command.
import { type Command, Option } from "commander";
import { DEFAULTS, DEPTH_NAMES } from "../check/plan/depth.ts";
import { UsageError } from "../usage-error.ts";
import type { Terminal } from "./terminal.ts";
import * as value from "./values.ts";

const CLEAR_LINE = "\r\u001b[K";

export const appendValue = (text: string, earlier: string[] = []): string[] => [...earlier, text];

/** Parses the value of --seed. */
export function parseSeed(text: string): number | "random" {
  if (text.trim().toLowerCase() === "random") return "random";
  const given = Number(value.seed(text));
  if (Number.isSafeInteger(given)) return given;
  return value.reject(`It is too large. The seed of a check lies within ±${Number.MAX_SAFE_INTEGER}.`);
}

/**
 * The help text names the defaults, but commander does not fill them in: a check must know which options were given.
 */
export function addPortOptions(command: Command): Command {
  const { depth, startupTimeout } = DEFAULTS;
  return command
    .addOption(new Option("--depth <depth>", `how large the requests get; by default ${depth}`).choices(DEPTH_NAMES))
    .option("--only <what>", "only this function (percentile), check, group (law) or pattern; repeatable", appendValue)
    .option("--skip <what>", "leave out this function, check, group or pattern; repeatable", appendValue)
    .option("--batch", "for a port that cannot hold a pipe: give it its requests in a file")
    .option("--timeout <seconds>", "for each answer; by default it grows with the request", value.seconds)
    .option("--startup-timeout <seconds>", `for the first answer; by default ${startupTimeout}`, value.seconds);
}

/**
 * Throws a `UsageError` if the port's command is missing, or if a word that is not an option comes before `--`.
 * Commander would take that word for the port's program.
 */
export function refuseStrayWords(command: readonly string[], args: readonly string[], example: string): void {
  const afterDashes = args.includes("--") ? args.length - args.indexOf("--") - 1 : command.length;
  if (command.length > afterDashes && afterDashes > 0) {
    throw new UsageError(
      `"${command[0]}" stands before --, where only options go. Write a list with commas and no spaces, as in ` +
        "--only law,state. If it is the port's program, put -- in front of it.",
    );
  }
  if (command.length === 0) throw new UsageError(`give the port's command after --, as in: ${example}`);
}

/** Runs `work`, and shows its current step on one line of stderr if that is a terminal. */
export function withProgress<T>(
  { stderr }: Terminal,
  work: (onProgress: (step: string) => void) => Promise<T>,
): Promise<T> {
  const show = (text: string): unknown => stderr.isTTY && stderr.write(CLEAR_LINE + text);
  return work(show).finally(() => show(""));
}
