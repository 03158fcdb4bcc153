// The files of --report. A file never outlives the run that it describes.
import { statSync, truncateSync } from "node:fs";
import { extname } from "node:path";
import type { Report } from "../check/report.ts";
import { optionFor } from "../port/caller.ts";
import { openOutput } from "./files.ts";
import { render } from "./formats.ts";
import type { Format, Style } from "./style.ts";

const BY_EXTENSION: Record<string, Format | undefined> = { ".json": "json", ".xml": "junit", ".md": "markdown" };

const formatOf = (path: string): Format | undefined => BY_EXTENSION[extname(path).toLowerCase()];

/** Takes a step for every item, whichever of them fail. Gives a line for each that did. */
function tryEach<T>(items: readonly T[], step: (item: T) => void): string[] {
  return items.flatMap((item) => {
    try {
      step(item);
      return [];
    } catch (error) {
      return [(error as Error).message];
    }
  });
}

/** Puts `unfinished` in a file, and gives the function that replaces it with the finished report. */
function openReport(path: string, unfinished: Report, style: Style): (report: Report) => void {
  const option = optionFor(style.caller, "report");
  const format = formatOf(path);
  if (!format)
    throw new RangeError(`${option} ${path}: the name must end in .json, .xml or .md, which picks the format.`);
  const output = openOutput(option, path);
  const write = (report: Report): void => output.write(render(report, format, { ...style, colour: false }));
  try {
    // A stream keeps all that it is sent, so it gets the finished report only.
    if (!output.isStream) write(unfinished);
  } catch (error) {
    // Even on a full disk, the result of the last run must not stand.
    tryEach([path], truncateSync);
    throw error;
  }
  return write;
}

/**
 * Refuses now any file that could not be written later, and puts `unfinished` in each. Gives the function that replaces
 * them with the finished report. That one tries every file, and gives a line for each that it could not write.
 */
export function openReports(paths: readonly string[], unfinished: Report, style: Style): (report: Report) => string[] {
  const writers: ((report: Report) => void)[] = [];
  const [problem] = tryEach(paths, (path) => writers.push(openReport(path, unfinished, style)));
  if (problem) throw new RangeError(problem);
  return (report) => tryEach(writers, (write) => write(report));
}

/** Puts `unfinished` in those of the files that exist. The caller has an error of its own to tell, so none is thrown. */
export function withdrawReports(paths: readonly string[], unfinished: Report, style: Style): void {
  tryEach(paths, (path) => statSync(path).isFile() && openReport(path, unfinished, style));
}
