import type { Settings } from "../plan/options.ts";
import { type Selection, selectChecks } from "../plan/selection.ts";
import { recordedReference } from "./recorded.ts";
import { BOOK_REFERENCE, type Reference } from "./reference.ts";
import { CHECKS } from "./table.ts";

/** Everything that is decided before the port starts. */
export interface Plan {
  readonly settings: Settings;
  readonly selection: Selection;
  readonly reference: Reference;
  /** False if an option or the recording leaves a check out, or if --allow or --tolerance excuses a deviation. */
  readonly isComplete: boolean;
  /** The command that starts the port, or null if the port is a set of functions in this process. */
  readonly command: readonly string[] | null;
}

/** Throws a `UsageError` if the options are invalid. */
export function planCheck(settings: Settings, command: readonly string[] | null): Plan {
  const selection = selectChecks(CHECKS, settings);
  const reference = settings.recording ? recordedReference(settings.recording, settings, selection) : BOOK_REFERENCE;
  const hasEveryCheck = CHECKS.every(({ id, functions }) => selection.get(id)?.length === functions.length);
  const isComplete =
    hasEveryCheck && reference.hasAllChecks && settings.allow.length === 0 && settings.tolerance === undefined;
  return { settings, selection, reference, isComplete, command };
}
