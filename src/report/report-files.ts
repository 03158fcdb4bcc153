// The files of --report. Each says `unchecked` from the start of a run, so none outlives the run that it describes.
import { extname } from "node:path";
import { holdsRecording } from "../check/plan/recording.ts";
import type { Report } from "../check/report.ts";
import { optionFor } from "../port/caller.ts";
import { UsageError } from "../usage-error.ts";
import { type Output, openOutput, tryWriting } from "./files.ts";
import { render } from "./formats.ts";
import type { Format, Style } from "./style.ts";

export interface ReportFile {
  readonly format: Format;
  readonly output: Output;
}

const BY_EXTENSION: Record<string, Format | undefined> = { ".json": "json", ".xml": "junit", ".md": "markdown" };

export function formatOf(path: string): Format | undefined {
  return BY_EXTENSION[extname(path).toLowerCase()];
}

/** Refuses any file that could not be written or is a recording, and changes none. */
export function openReports(paths: readonly string[], { caller }: Style): ReportFile[] {
  const option = optionFor(caller, "report");
  const unknown = paths.find((path) => !formatOf(path));
  if (unknown !== undefined) {
    throw new UsageError(`${option} ${unknown}: the name must end in .json, .xml or .md, which picks the format.`);
  }
  const recording = paths.find((path) => tryWriting(`${option} ${path}`, () => holdsRecording(path)));
  if (recording !== undefined) {
    const cure = `To check against it, pass ${optionFor(caller, "reference", recording)}.`;
    throw new UsageError(`${option} ${recording}: that is a recording, and a report would overwrite it. ${cure}`);
  }
  return paths.map((path) => ({ format: formatOf(path) as Format, output: openOutput(option, path) }));
}

/** Tries every file, and gives a line for each that it could not write. */
export function writeReports(files: readonly ReportFile[], report: Report, style: Style): string[] {
  return files.flatMap(({ format, output }) => {
    try {
      output.write(render(report, format, { ...style, colour: false }));
      return [];
    } catch (error) {
      return [(error as Error).message];
    }
  });
}
