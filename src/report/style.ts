export const FORMATS = ["text", "json", "junit", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

export interface Style {
  readonly colour: boolean;
  /** How the user calls holcheck, for commands to paste. */
  readonly holcheck: string;
}
