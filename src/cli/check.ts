import { type Command, Option } from "commander";
import { DEFAULTS, DEPTHS, MAX_RUNS } from "../check/plan/depth.ts";
import type { CheckPortOptions } from "../check/plan/options.ts";
import { REQUIREMENTS } from "../check/verdict.ts";
import { FORMATS, type Format, type Style } from "../report/style.ts";
import { UsageError } from "../usage-error.ts";
import { addPortOptions, appendValue, parseSeed, refuseStrayWords, withProgress } from "./port-options.ts";
import type { Terminal } from "./terminal.ts";
import * as value from "./values.ts";

interface Flags extends CheckPortOptions {
  format: Format;
  list?: boolean;
}

async function listChecks({ only, skip }: Flags, { stdout }: Terminal): Promise<number> {
  const { CHECKS } = await import("../check/checks/table.ts");
  const { readOptions } = await import("../check/plan/options.ts");
  const { selectChecks } = await import("../check/plan/selection.ts");
  const selection = selectChecks(CHECKS, readOptions({ only, skip }));
  stdout.write(CHECKS.map(({ id, title }) => (selection.has(id) ? `${id.padEnd(27)}${title}\n` : "")).join(""));
  return 0;
}

async function check(command: string[], { format, ...options }: Flags, terminal: Terminal): Promise<number> {
  const { stdout } = terminal;
  const style: Style = { colour: stdout.hasColors?.() ?? false, caller: "command line", holcheck: terminal.holcheck };
  const { checkAndWrite, styleFor } = await import("../check-port.ts");
  const { render } = await import("../report/formats.ts");
  const { report, unwritten } = await withProgress(terminal, (onProgress) =>
    checkAndWrite({ command }, { ...options, onProgress }, style),
  );
  stdout.write(render(report, format, styleFor(options, style)));
  if (unwritten.length > 0) throw new UsageError(unwritten.join("; "));
  return report.passed ? 0 : report.verdict === "unchecked" ? 2 : 1;
}

/** Adds the subcommand `check`. `args` is the whole command line. */
export function addCheck(
  program: Command,
  args: readonly string[],
  terminal: Terminal,
  exitWith: (status: number) => void,
): void {
  const { require, depth } = DEFAULTS;
  const { runs } = DEPTHS[depth];
  const subcommand = program
    .command("check")
    .description("check a port that speaks the line protocol")
    .usage("[options] -- COMMAND...")
    .argument("[command...]", "the port's program and its arguments");
  addPortOptions(subcommand)
    .option("--reference <file>", "compare with this recording of your own simulator, from holcheck record")
    .addOption(
      new Option("--require <verdict>", `the lowest verdict that passes; by default ${require}`).choices(REQUIREMENTS),
    )
    .option(
      "--tolerance <ms>",
      "with --reference: a delay within this of the recorded one is close",
      value.milliseconds,
    )
    .option("--allow <cause>", "accept this deviation, such as streams-guard; repeatable", appendValue)
    .option("--replay <report.json>", "send that report's requests first, and stop if one still fails")
    .option("--seed <n|random>", `seeds the generated cases; by default ${DEFAULTS.seed}`, parseSeed)
    .option(
      "--runs <n>",
      `generated cases for each law; by default ${runs / 5} for a port with Go's draws, else ${runs}; a tenth when quick`,
      value.integerIn(1, MAX_RUNS),
    )
    .option("--list", "name the checks, and run none")
    .addOption(new Option("--format <format>", "for stdout").choices(FORMATS).default("text"))
    .option("--report <file>", "also write a .json, .xml (JUnit) or .md report; repeatable", appendValue)
    .addHelpText(
      "after",
      "\nThe group statistics holds the tests of chance for simulate. It is not percentile and mean.\n" +
        "Exit status: 0 where the verdict meets --require, 1 where not, 2 for unchecked or a wrong call.",
    )
    .action(async (command: string[], flags: Flags) => {
      if (flags.list) return exitWith(await listChecks(flags, terminal));
      refuseStrayWords(command, args, "holcheck check -- python3 adapter.py");
      exitWith(await check(command, flags, terminal));
    });
}
