// The files of --report. A file never outlives the run that it describes.
import { extname } from "node:path";
import type { Report } from "../check/report.ts";
import { isStream, replaceFile, requireWritable } from "./files.ts";
import { render } from "./formats.ts";
import type { Format } from "./style.ts";

const BY_EXTENSION: Record<string, Format> = { ".json": "json", ".xml": "junit", ".md": "markdown" };

/**
 * Refuses now any file that could not be written later, and puts `unfinished` in each. Gives the function that replaces
 * them with the finished report. That one tries every file, and gives a line for each that it could not write.
 */
export function openReports(
  paths: readonly string[],
  unfinished: Report,
  holcheck: string,
): (report: Report) => string[] {
  const formatOf = (path: string): Format | undefined => BY_EXTENSION[extname(path).toLowerCase()];
  const unknown = paths.find((path) => !formatOf(path));
  if (unknown !== undefined) {
    throw new RangeError(`--report ${unknown}: the name must end in .json, .xml or .md, which picks the format.`);
  }
  const eachFile = (some: readonly string[], step: (path: string) => void): string[] =>
    some.flatMap((path) => {
      try {
        step(path);
        return [];
      } catch (error) {
        return [(error as Error).message];
      }
    });
  const write = (path: string, report: Report): void =>
    replaceFile("--report", path, render(report, formatOf(path) as Format, { colour: false, holcheck }));

  // A stream keeps all that it is sent, so it gets the finished report only.
  const [problem] = eachFile(paths, (path) => {
    requireWritable("--report", path);
    if (!isStream(path)) write(path, unfinished);
  });
  if (problem) throw new RangeError(problem);
  return (report) => eachFile(paths, (path) => write(path, report));
}
