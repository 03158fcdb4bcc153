import { type Command, InvalidArgumentError, Option } from "commander";
import { DEFAULTS, MAX_RUNS } from "../check/plan/defaults.ts";
import { DEPTH_NAMES, DEPTHS } from "../check/plan/depth.ts";
import { REQUIREMENTS } from "../check/verdict.ts";
import type { CheckPortOptions } from "../check-port.ts";
import { FORMATS, type Format, type Style } from "../report/style.ts";
import { hasColour, type Terminal } from "./terminal.ts";
import * as value from "./values.ts";

interface Flags extends CheckPortOptions {
  format: Format;
  list?: boolean;
}

const CLEAR_LINE = "\r\u001b[K";
const repeated = (text: string, earlier: string[] = []): string[] => [...earlier, text];

function seed(text: string): number | "random" {
  if (text.trim().toLowerCase() === "random") return "random";
  const given = Number(value.seed(text));
  if (Number.isSafeInteger(given)) return given;
  throw new InvalidArgumentError(`It is too large. The seed of a check lies within ±${Number.MAX_SAFE_INTEGER}.`);
}

function styleOf(terminal: Terminal): Style {
  return { colour: hasColour(terminal), caller: "command line", holcheck: terminal.holcheck };
}

async function listChecks({ only, skip }: Flags, { stdout }: Terminal): Promise<number> {
  const [{ CHECKS }, { readOptions }, { selectChecks }] = await Promise.all([
    import("../check/checks/table.ts"),
    import("../check/plan/options.ts"),
    import("../check/plan/selection.ts"),
  ]);
  const selection = selectChecks(CHECKS, readOptions({ only, skip }));
  stdout.write(CHECKS.map(({ id, title }) => (selection.has(id) ? `${id.padEnd(27)}${title}\n` : "")).join(""));
  return 0;
}

/** A word between the options and `--` would be taken for the port's program. */
function refuseStrayWords(program: Command, command: readonly string[], args: readonly string[]): void {
  const afterDashes = args.includes("--") ? args.length - args.indexOf("--") - 1 : command.length;
  if (command.length > afterDashes && afterDashes > 0) {
    program.error(
      `error: "${command[0]}" stands before --, where only options go. Write a list with commas and no spaces, as in ` +
        "--only law,state. If it is the port's program, put -- in front of it.",
    );
  }
  if (command.length === 0)
    program.error("error: give the port's command after --, as in: holcheck check -- python3 adapter.py");
}

async function check(command: string[], { format, ...options }: Flags, terminal: Terminal): Promise<number> {
  const { stdout, stderr } = terminal;
  const style = styleOf(terminal);
  const [{ checkAndWrite, styleFor }, { render }] = await Promise.all([
    import("../check-port.ts"),
    import("../report/formats.ts"),
  ]);
  const show = (text: string): unknown => stderr.isTTY && stderr.write(CLEAR_LINE + text);
  const { report, unwritten } = await checkAndWrite({ command }, { ...options, onProgress: show }, style).finally(() =>
    show(""),
  );
  stdout.write(render(report, format, styleFor(options, style)));
  if (unwritten.length > 0) throw new RangeError(unwritten.join("; "));
  return report.passed ? 0 : report.verdict === "unchecked" ? 2 : 1;
}

/** `args` is the whole command line. */
export function addCheck(
  program: Command,
  args: readonly string[],
  terminal: Terminal,
  exitWith: (status: number) => void,
): void {
  // Defaults are only described here, since a check needs to know which options were given.
  const { require, depth, startupTimeout } = DEFAULTS;
  program
    .command("check")
    .description("check a port that speaks the line protocol")
    .usage("[options] -- COMMAND...")
    .argument("[command...]", "the port's program and its arguments")
    .addOption(
      new Option("--require <verdict>", `the lowest verdict that passes; by default ${require}`).choices(REQUIREMENTS),
    )
    .addOption(new Option("--depth <depth>", `how large the requests get; by default ${depth}`).choices(DEPTH_NAMES))
    .option(
      "--only <what>",
      "check only this function (percentile), check, group (law) or pattern; repeatable",
      repeated,
    )
    .option("--skip <what>", "leave out this function, check, group or pattern; repeatable", repeated)
    .option("--allow <cause>", "accept this deviation, such as streams-guard; repeatable", repeated)
    .option("--replay <report.json>", "send that report's requests first, and stop if one still fails")
    .option("--batch", "for a port that cannot hold a pipe: give it its requests in a file")
    .option("--seed <n|random>", `seeds the generated cases; by default ${DEFAULTS.seed}`, seed)
    .option("--runs <n>", `generated cases for each law; by default ${DEPTHS[depth].runs}`, value.whole(1, MAX_RUNS))
    .option("--list", "name the checks, and run none")
    .option("--timeout <seconds>", "for each answer; by default it grows with the request", value.seconds)
    .option("--startup-timeout <seconds>", `for the first answer; by default ${startupTimeout}`, value.seconds)
    .addOption(new Option("--format <format>", "for stdout").choices(FORMATS).default("text"))
    .option("--report <file>", "also write a .json, .xml (JUnit) or .md report; repeatable", repeated)
    .addHelpText(
      "after",
      "\nThe group statistics holds the tests of chance for simulate. It is not percentile and mean.\n" +
        "Exit status: 0 where the verdict meets --require, 1 where not, 2 for unchecked or a wrong call.",
    )
    .action(async (command: string[], flags: Flags) => {
      if (flags.list) return exitWith(await listChecks(flags, terminal));
      refuseStrayWords(program, command, args);
      exitWith(await check(command, flags, terminal));
    });
}
