/** A request that the port was never asked. That says nothing of the port. */
export class NotSent extends Error {
  /** Whether the options leave it out. If not, the check that wanted it is unfinished. */
  readonly isLeftOut: boolean;

  constructor(reason: string, isLeftOut = false) {
    super(reason);
    this.isLeftOut = isLeftOut;
  }
}
