interface Stream {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  hasColors?(): boolean;
}

/** All that a command knows of the outside. */
export interface Terminal {
  readonly stdout: Stream;
  readonly stderr: Stream;
  /** How the user called holcheck, for commands to paste. */
  readonly holcheck: string;
}

export function hasColour({ stdout }: Terminal): boolean {
  return stdout.hasColors?.() ?? false;
}

/** Rows as columns, aligned to the right. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) => row.map((cell, column) => cell.padStart(widths[column])).join("  "));
}
