// Writes the files named by --report. Each is first written with the verdict `unchecked` when the run starts, so that
// an interrupted run cannot leave an older, passing report behind.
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

const FORMAT_BY_EXTENSION: Record<string, Format | undefined> = { ".json": "json", ".xml": "junit", ".md": "markdown" };

export function formatOf(path: string): Format | undefined {
  return FORMAT_BY_EXTENSION[extname(path).toLowerCase()];
}

/** Validates the paths without changing any file. Throws if one is not writable, or holds a recording. */
export function openReports(paths: readonly string[], { caller }: Style): ReportFile[] {
  const option = optionFor(caller, "report");
  const unknown = paths.find((path) => !formatOf(path));
  if (unknown !== undefined) {
    throw new UsageError(`${option} ${unknown}: the name must end in .json, .xml or .md, which picks the format.`);
  }
  const recording = paths.find((path) => tryWriting(`${option} ${path}`, () => holdsRecording(path)));
  if (recording !== undefined) {
    const hint = `To check against it, pass ${optionFor(caller, "reference", recording)}.`;
    throw new UsageError(`${option} ${recording}: that is a recording, and a report would overwrite it. ${hint}`);
  }
  return paths.map((path) => ({ format: formatOf(path) as Format, output: openOutput(option, path) }));
}

/** Writes every file, even if some fail. Returns an error message for each failure. */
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
