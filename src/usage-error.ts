/**
 * A mistake in how holcheck was called, or in a file that it was given. It is a `RangeError`, as the manual promises.
 * The subclass tells it from the `RangeError`s of the runtime, such as a stack overflow, which are holcheck's own
 * fault.
 */
export class UsageError extends RangeError {}
