import type { Settings } from "./options.ts";
import { type Selectable, type Selection, selectChecks } from "./selection.ts";

/** All that is known of a check before the port starts. */
export interface Plan {
  readonly settings: Settings;
  readonly selection: Selection;
  /** Whether the run is the whole check of its depth, with nothing left out or excused. */
  readonly isComplete: boolean;
  /** null for functions in this process. */
  readonly command: readonly string[] | null;
}

/** Throws a `RangeError` for a wrong call. */
export function planCheck(checks: readonly Selectable[], settings: Settings, command: readonly string[] | null): Plan {
  const selection = selectChecks(checks, settings);
  const hasEveryCheck = checks.every(({ id, functions }) => selection.get(id)?.length === functions.length);
  return { settings, selection, isComplete: hasEveryCheck && settings.allow.length === 0, command };
}
