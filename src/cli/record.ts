import type { Command } from "commander";
import { MAX_RUNS } from "../check/plan/depth.ts";
import type { CheckPortOptions } from "../check/plan/options.ts";
import type { FieldValues } from "../check/plan/recording.ts";
import { errorDetailLines } from "../port/connection.ts";
import { escapeControls, oneLine } from "../port/text.ts";
import type { RecordResult } from "../record/record.ts";
import { formatField } from "../record/values.ts";
import { openOutput, tryWriting } from "../report/files.ts";
import { pluralize } from "../report/request-words.ts";
import { SHELL } from "../report/shell.ts";
import { UsageError } from "../usage-error.ts";
import { parseField } from "./field.ts";
import { addPortOptions, parseSeed, refuseStrayWords, withProgress } from "./port-options.ts";
import type { Terminal } from "./terminal.ts";
import { integerIn } from "./values.ts";

const EXAMPLE = "holcheck record reference.json -- ./adapter";

type Flags = CheckPortOptions & { field?: FieldValues; invalid?: FieldValues; cases?: string };

function describeResult(file: string, bytes: number, result: RecordResult, flags: Flags, holcheck: string): string[] {
  const { recording, refusals, changes, warnings } = result;
  const { cases, ownCases, fields, invalid, seed, runs } = recording;
  const results = [...new Set(cases.flatMap((one) => Object.keys(one.named ?? {})))];
  const formatAll = (values: FieldValues): string[] => Object.entries(values).map((entry) => formatField(...entry));
  const lineFor = (label: string, words: string[]): string[] =>
    words.length > 0 ? [`${label}: ${words.join(" ")}`] : [];
  const hasSeedOrRuns = flags.seed !== undefined || flags.runs !== undefined;
  const refused = `The program refused ${pluralize(refusals.length, "request")}, and a port must do the same. The first:`;
  return [
    `Recorded ${pluralize(cases.length, "case")} in ${oneLine(file)}, ${Math.ceil(bytes / 1000)} kB.`,
    ...lineFor("To record the same runs again", hasSeedOrRuns ? [`--seed ${seed} --runs ${runs}`] : []),
    ...lineFor("Further fields of a run", formatAll(fields)),
    ...lineFor("Invalid values", formatAll(invalid)),
    ...lineFor("Further results of a summary", results),
    ...lineFor("Cases of your own", ownCases.length > 0 ? [`${ownCases.length}`] : []),
    ...(refusals.length > 0 ? [refused, ...errorDetailLines(refusals[0])] : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
    // Indented by four spaces, the changes are a code block in Markdown, so they can be pasted into a pull request.
    ...(changes.length > 0 ? ["", "Since the earlier recording:", "", ...changes.map((line) => `    ${line}`)] : []),
    "",
    "Commit the file. To check a port against it:",
    `  ${holcheck} check --reference ${oneLine(SHELL.quote(file))} -- COMMAND`,
  ];
}

async function runRecord(file: string, command: string[], flags: Flags, terminal: Terminal): Promise<void> {
  const { field: fields = {}, invalid = {}, cases: casesFile, ...options } = flags;
  if (!/\.json$/i.test(file))
    throw new UsageError(`the recording's name comes first, and ends in .json, as in: ${EXAMPLE}`);
  // Find out now whether the file can be written, and not after the program has run. This does not change it.
  openOutput("the recording", file);
  const { record } = await import("../record/record.ts");
  const { readEarlierRecording, writeRecording } = await import("../record/file.ts");
  const cases = casesFile === undefined ? undefined : (await import("./cases-file.ts")).readCasesFile(casesFile);
  const earlier = readEarlierRecording(file);
  const result = await withProgress(terminal, (onProgress) =>
    record(command, { fields, invalid, cases }, earlier, { ...options, onProgress }),
  );
  const bytes = tryWriting(`the recording ${file}`, () => writeRecording(file, result.recording));
  const lines = describeResult(file, bytes, result, flags, terminal.holcheck);
  terminal.stdout.write(`${escapeControls(lines.join("\n"))}\n`);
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
      parseField,
    )
    .option(
      "--invalid <name=values>",
      "values that your simulator must refuse, such as backoff=0.5; repeatable",
      parseField,
    )
    .option("--cases <file>", "requests of your own to record, one a line; by default those in the recording")
    .option("--seed <n|random>", "draws other everyday runs, and other values for the fields; by default 1", parseSeed)
    .option("--runs <n>", "how many everyday runs to draw; by default 400, or 40 when quick", integerIn(1, MAX_RUNS));
  addPortOptions(subcommand).action((file: string, command: string[], flags) => {
    refuseStrayWords(command, args, EXAMPLE);
    return runRecord(file, command, flags, terminal);
  });
}
