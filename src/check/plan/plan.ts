import { optionFor } from "../../port/caller.ts";
import { functionOf } from "../../port/request.ts";
import { whyLeftOut } from "./exclusions.ts";
import type { Settings } from "./options.ts";
import { functionsOf, type Selectable, type Selection, selectChecks } from "./selection.ts";

/** All that is known of a check before the port starts. */
export interface Plan {
  readonly settings: Settings;
  readonly selection: Selection;
  /** Whether the run is the whole check of its depth, with nothing left out or excused. */
  readonly isComplete: boolean;
  /** null for functions in this process. */
  readonly command: readonly string[] | null;
}

/** What did not run never counts as passed, so a recording must have a case to send for each selected function. */
function requireCases(settings: Settings, checks: readonly Selectable[], selection: Selection): void {
  const { recording, caller } = settings;
  if (!recording) return;
  const { file, cases } = recording;
  const stray = cases.find(
    ({ check, request }) => !checks.some((one) => one.id === check && one.functions.includes(functionOf(request))),
  );
  if (stray)
    throw new RangeError(`${file} cannot be the reference: it has a case of a check that holcheck does not know.`);
  const sent = cases.filter(({ check, request }) => !whyLeftOut(request, selection.get(check) ?? [], settings));
  const missing = functionsOf(selection).filter((name) => !sent.some(({ request }) => request.name === name));
  if (missing.length === 0) return;
  const isRecorded = cases.some(({ request }) => request.name === missing[0]);
  const cure = isRecorded
    ? " in the selected checks. Select the group compare as well."
    : `. Record it again with them, or pass ${optionFor(caller, "skip", missing.join())}.`;
  throw new RangeError(`${file} has no cases of ${missing.join(" or ")}${cure}`);
}

/** Throws a `RangeError` for a wrong call. */
export function planCheck(checks: readonly Selectable[], settings: Settings, command: readonly string[] | null): Plan {
  const selection = selectChecks(checks, settings);
  requireCases(settings, checks, selection);
  const hasEveryCheck = checks.every(({ id, functions }) => selection.get(id)?.length === functions.length);
  return { settings, selection, isComplete: hasEveryCheck && settings.allow.length === 0, command };
}
