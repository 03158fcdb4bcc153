import type { Selection } from "./checks/check.ts";
import type { Settings } from "./options.ts";
import { selectChecks } from "./select.ts";

/** All that is known of a check before the port starts. */
export interface Plan {
  readonly settings: Settings;
  readonly selection: Selection;
  /** null for functions in this process. */
  readonly command: readonly string[] | null;
}

/** Throws a `RangeError` for a wrong call. */
export function planCheck(settings: Settings, command: readonly string[] | null): Plan {
  return { settings, selection: selectChecks(settings), command };
}
