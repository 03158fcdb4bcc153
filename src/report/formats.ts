import { extname } from "node:path";
import type { Report } from "../check/result.ts";
import { reserve } from "./files.ts";
import type { Style } from "./style.ts";

type Render = (report: Report, style: Style) => string;

/** Each is loaded only when it is asked for. */
const FORMATS = {
  text: { extension: undefined, load: async (): Promise<Render> => (await import("./text.ts")).toText },
  json: { extension: ".json", load: async (): Promise<Render> => (report) => `${JSON.stringify(report, null, 2)}\n` },
  junit: { extension: ".xml", load: async (): Promise<Render> => (await import("./junit.ts")).toJunit },
  markdown: { extension: ".md", load: async (): Promise<Render> => (await import("./markdown.ts")).toMarkdown },
};

export type Format = keyof typeof FORMATS;
export const FORMAT_NAMES = Object.keys(FORMATS) as Format[];

export async function render(report: Report, format: Format, style: Style): Promise<string> {
  return (await FORMATS[format].load())(report, style);
}

/** Refuses now any file that could not be written later. Gives the function that writes them. */
export function reserveReports(paths: readonly string[], holcheck: string): (report: Report) => Promise<void> {
  const files = paths.map((path) => {
    const format = FORMAT_NAMES.find((name) => FORMATS[name].extension === extname(path).toLowerCase());
    if (!format)
      throw new RangeError(`--report ${path}: the name must end in .json, .xml or .md, which picks the format.`);
    return { format, write: reserve("--report", path) };
  });
  return async (report) => {
    for (const { format, write } of files) write(await render(report, format, { colour: false, holcheck }));
  };
}
