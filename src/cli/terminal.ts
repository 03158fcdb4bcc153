interface Stream {
  write(text: string): unknown;
  readonly isTTY?: boolean;
  hasColors?(): boolean;
}

/** A subcommand's output streams, and how holcheck was started. Tests pass a fake one. */
export interface Terminal {
  readonly stdout: Stream;
  readonly stderr: Stream;
  /** The command with which the user ran holcheck, such as `npx holcheck`. Suggested commands start with it. */
  readonly holcheck: string;
  /** The argument for `npm install` that installs this holcheck. Undefined if it is already installed. */
  readonly tarball?: string;
}
