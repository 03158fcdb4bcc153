import type { Caller } from "../port/caller.ts";

export const FORMATS = ["text", "json", "junit", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

/** How a report is presented to its reader. */
export interface Style {
  readonly colour: boolean;
  readonly caller: Caller;
  /** The command with which the user runs holcheck, such as `npx holcheck`. Suggested commands start with it. */
  readonly holcheck: string;
  /** The file that the JSON report is written to, if there is one. */
  readonly jsonFile?: string;
}

export const LIBRARY_STYLE: Style = { colour: false, caller: "library", holcheck: "npx holcheck" };
