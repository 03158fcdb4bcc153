// Which checks run, and which functions each of them may ask for.
import { FUNCTION_NAMES, type FunctionName } from "../model/functions.ts";
import { CHECKS, CONVERSATION } from "./checks/table.ts";
import type { Settings } from "./options.ts";
import { comparesNothing } from "./report.ts";

/** The functions that each selected check may ask for, by its id. */
export type Selection = ReadonlyMap<string, readonly FunctionName[]>;

const functionsIn = (words: readonly string[]): FunctionName[] =>
  FUNCTION_NAMES.filter((name) => words.some((word) => word.toLowerCase() === name));

/** The ids that an id, a group or a pattern with `*` stands for. */
function matching(option: string, pattern: string): string[] {
  const source = pattern
    .replace(/\/$/, "")
    .replace(/[^\w*]/g, "\\$&")
    .replace(/\*+/g, ".*");
  const ids = CHECKS.map(({ id }) => id);
  const found = ids.filter((id) => new RegExp(`^${source}(/|$)`, "i").test(id));
  if (found.length > 0) return found;
  const near = [...FUNCTION_NAMES, ...ids].find((name) => pattern !== "" && name.includes(pattern));
  const cure = near
    ? `Did you mean ${near}?`
    : `Give ${FUNCTION_NAMES.join(", ")}, or an id from \`holcheck check --list\`.`;
  throw new RangeError(`${option} "${pattern}" matches no check. ${cure}`);
}

function idsIn(option: string, words: readonly string[]): string[] {
  return words.filter((word) => functionsIn([word]).length === 0).flatMap((pattern) => matching(option, pattern));
}

export function selectChecks({ only, skip, replay, require, isRequireExplicit }: Settings): Selection {
  const wanted = replay ? replay.findings.map(({ check }) => check) : only;
  const wantedIds = wanted.length > 0 ? idsIn(replay ? "replay" : "only", wanted) : CHECKS.map(({ id }) => id);
  const skippedIds = idsIn("skip", skip);
  const selection = new Map<string, readonly FunctionName[]>();
  for (const { id, functions, needsAll } of CHECKS) {
    const asked = functions
      .filter((name) => wantedIds.includes(id) || functionsIn(wanted).includes(name))
      .filter((name) => !functionsIn(skip).includes(name));
    if (asked.length >= (needsAll ? functions.length : 1) && !skippedIds.includes(id)) selection.set(id, asked);
  }
  if (selection.size === 0 || (selection.size === 1 && selection.has(CONVERSATION.id) && wanted.length === 0)) {
    throw new RangeError("skip leaves no check to run.");
  }
  if (isRequireExplicit && require !== "equivalent" && !replay && [...selection.keys()].every(comparesNothing)) {
    throw new RangeError(
      `require ${require} needs a comparison with the reference, and the selected checks make none. ` +
        "Leave require out, or select the group compare as well.",
    );
  }
  // No other check means anything without this one. It asks only for what the others may ask for.
  const others = [...selection].filter(([id]) => id !== CONVERSATION.id).flatMap(([, functions]) => functions);
  return selection.set(CONVERSATION.id, others.length > 0 ? functionsIn(others) : functionsOf(selection));
}

export function functionsOf(selection: Selection): readonly FunctionName[] {
  return selection.get(CONVERSATION.id) ?? [];
}

/** Whether the run is the whole check of its depth, with nothing left out or excused. */
export function isComplete({ only, skip, allow, replay }: Settings): boolean {
  return only.length + skip.length + allow.length === 0 && !replay;
}
