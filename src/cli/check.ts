import { type Command, Option } from "commander";
import { DEFAULTS, MAX_RUNS, settle } from "../check/options.ts";
import { REQUIREMENTS } from "../check/verdict.ts";
import type { CheckPortOptions } from "../check-port.ts";
import { FORMAT_NAMES, type Format, render } from "../report/formats.ts";
import { hasColour, type Terminal } from "./terminal.ts";
import * as value from "./values.ts";

interface Flags extends CheckPortOptions {
  format: Format;
  list?: boolean;
}

const CLEAR_LINE = "\r\u001b[K";
const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];
const seed = (text: string): number | "random" =>
  text.trim().toLowerCase() === "random" ? "random" : Number(value.seed(text));

async function listChecks({ only, skip }: Flags, { stdout }: Terminal): Promise<number> {
  const { ALL_CHECKS, selectChecks } = await import("../check/select.ts");
  const selected = selectChecks(settle({ only, skip }));
  stdout.write(ALL_CHECKS.map(({ id, title }) => (selected.has(id) ? `${id.padEnd(27)}${title}\n` : "")).join(""));
  return 0;
}

async function check(command: string[], { format, ...options }: Flags, terminal: Terminal): Promise<number> {
  const { stdout, stderr, holcheck } = terminal;
  if (command.length === 0)
    throw new RangeError("give the port's command after --, as in: holcheck check -- python3 adapter.py");
  const { checkPort } = await import("../check-port.ts");
  const show = (text: string): unknown => stderr.isTTY && stderr.write(CLEAR_LINE + text);
  const report = await checkPort({ command }, { ...options, onProgress: show }, holcheck).finally(() => show(""));
  stdout.write(await render(report, format, { colour: hasColour(terminal), holcheck }));
  return report.passed ? 0 : report.verdict === "unchecked" ? 2 : 1;
}

export function addCheck(program: Command, terminal: Terminal, exitWith: (status: number) => void): void {
  program
    .command("check")
    .description("check a port that speaks the line protocol")
    .usage("[options] -- COMMAND...")
    .argument("[command...]", "the port's program and its arguments")
    .addOption(
      new Option("--require <verdict>", "the lowest verdict that passes")
        .choices(REQUIREMENTS)
        .default(DEFAULTS.require),
    )
    .option("--seed <n|random>", "seeds the generated cases", seed, DEFAULTS.seed)
    .option("--runs <n>", "generated cases for each law", value.whole(1, MAX_RUNS), DEFAULTS.runs)
    .option("--only <id>", "run only this check, group (law) or pattern ('*guards'); repeatable", repeated)
    .option("--skip <id>", "leave out this check, group or pattern; repeatable", repeated)
    .option("--list", "name the checks, and run none")
    .option("--timeout <seconds>", "for each answer", value.seconds, DEFAULTS.timeout)
    .option("--startup-timeout <seconds>", "for the first answer", value.seconds, DEFAULTS.startupTimeout)
    .addOption(new Option("--format <format>", "for stdout").choices(FORMAT_NAMES).default("text"))
    .option("--report <file>", "also write a .json, .xml (JUnit) or .md report; repeatable", repeated)
    .addHelpText(
      "after",
      "\nExit status: 0 where the verdict meets --require, 1 where not, 2 for unchecked or a wrong call.",
    )
    .action(async (command: string[], flags: Flags) =>
      exitWith(await (flags.list ? listChecks(flags, terminal) : check(command, flags, terminal))),
    );
}
