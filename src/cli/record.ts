import type { Command } from "commander";
import type { CheckOptions } from "../check/plan/options.ts";
import type { FieldValues } from "../check/plan/recording.ts";
import { describeError } from "../port/connection.ts";
import { escapeControls, oneLine } from "../port/text.ts";
import type { Taken } from "../record/record.ts";
import { fieldInWords } from "../record/values.ts";
import { openOutput, tryWriting } from "../report/files.ts";
import { pluralize } from "../report/request-words.ts";
import { SHELL } from "../report/shell.ts";
import { UsageError } from "../usage-error.ts";
import { field } from "./field.ts";
import { addPortOptions, refuseStrayWords, withProgress } from "./port-options.ts";
import type { Terminal } from "./terminal.ts";

const EXAMPLE = "holcheck record reference.json -- ./adapter";

function describe(file: string, bytes: number, { recording, refusals, warnings }: Taken, holcheck: string): string[] {
  const { cases, fields, invalid } = recording;
  const named = [...new Set(cases.flatMap((one) => Object.keys(one.named ?? {})))];
  const inWords = (values: FieldValues): string[] => Object.entries(values).map((entry) => fieldInWords(...entry));
  const listed = (label: string, words: string[]): string[] =>
    words.length > 0 ? [`${label}: ${words.join(" ")}`] : [];
  const refused = `The program refused ${pluralize(refusals.length, "request")}, and a port must refuse them too. The first:`;
  return [
    `Recorded ${pluralize(cases.length, "case")} in ${oneLine(file)}, ${Math.ceil(bytes / 1000)} kB.`,
    ...listed("Further fields of a run", inWords(fields)),
    ...listed("Invalid values", inWords(invalid)),
    ...listed("Further results of a summary", named),
    ...(refusals.length > 0 ? [refused, describeError(refusals[0]).replace(/.*\n/, "")] : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
    "",
    "Commit the file. To check a port against it:",
    `  ${holcheck} check --reference ${oneLine(SHELL.quote(file))} -- COMMAND`,
  ];
}

type Flags = CheckOptions & { field?: FieldValues; invalid?: FieldValues };

async function run(file: string, command: string[], flags: Flags, terminal: Terminal): Promise<void> {
  const { field: fields = {}, invalid = {}, ...options } = flags;
  if (!/\.json$/i.test(file))
    throw new UsageError(`the recording's name comes first, and ends in .json, as in: ${EXAMPLE}`);
  // Only opening the file shows that it can be written, and that is better known before the program runs.
  openOutput("the recording", file);
  const { record } = await import("../record/record.ts");
  const { earlierValues, writeRecording } = await import("../record/file.ts");
  const earlier = earlierValues(file);
  const taken = await withProgress(terminal, (onProgress) =>
    record(command, { fields, invalid }, earlier, { ...options, onProgress }),
  );
  const bytes = tryWriting(`the recording ${file}`, () => writeRecording(file, taken.recording));
  terminal.stdout.write(`${escapeControls(describe(file, bytes, taken, terminal.holcheck).join("\n"))}\n`);
}

/** `args` is the whole command line. */
export function addRecord(program: Command, args: readonly string[], terminal: Terminal): void {
  const subcommand = program
    .command("record")
    .description("record your own simulator's answers, for check --reference")
    .usage("FILE [options] -- COMMAND...")
    .argument("<file>", "the .json file to write")
    .argument("[command...]", "the adapter of your simulator, and its arguments")
    .option(
      "--field <name=values>",
      "values to try for a further field, such as mode=normal,fast; by default those in the file; repeatable",
      field,
    )
    .option(
      "--invalid <name=values>",
      "values that your simulator must refuse, such as backoff=0.5; repeatable",
      field,
    );
  addPortOptions(subcommand).action((file: string, command: string[], flags) => {
    refuseStrayWords(program, command, args, EXAMPLE);
    return run(file, command, flags, terminal);
  });
}
