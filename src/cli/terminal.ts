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
  /** What to give npm to install this holcheck. Missing where it is installed already. */
  readonly tarball?: string;
}
