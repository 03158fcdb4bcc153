export interface Style {
  readonly colour: boolean;
  /** How the user calls holcheck, for commands to paste. */
  readonly holcheck: string;
}
