// Which checks run, and which functions each of them may ask for.
import { FUNCTION_NAMES, type FunctionName } from "../model/functions.ts";
import { optionFor } from "../port/caller.ts";
import type { Selection } from "./checks/check.ts";
import { CHECKS, CONVERSATION } from "./checks/table.ts";
import type { Settings } from "./options.ts";
import { comparesNothing } from "./report.ts";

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

/** Why an explicit `require` cannot be met, where these functions are not compared with the reference. */
export function missingComparison(settings: Settings, uncompared: readonly FunctionName[]): string | undefined {
  const { require, isRequireExplicit, caller } = settings;
  if (!isRequireExplicit || require === "equivalent" || uncompared.length === 0) return undefined;
  const names = uncompared.map((name) => `\`${name}\``).join(" or ");
  return (
    `${optionFor(caller, "require", require)} needs a comparison with the reference, and the selected checks make ` +
    `none of ${names}. Leave it out, or select the group compare as well.`
  );
}

/** The selection is a set, and nothing later may depend on how it was spelled. */
export function selectChecks(settings: Settings): Selection {
  const { only, skip } = settings;
  const wantedIds = only.length > 0 ? idsIn("only", only) : CHECKS.map(({ id }) => id);
  const skippedIds = idsIn("skip", skip);
  const selection = new Map<string, readonly FunctionName[]>();
  for (const { id, functions, needsAll } of CHECKS) {
    const asked = functions
      .filter((name) => wantedIds.includes(id) || functionsIn(only).includes(name))
      .filter((name) => !functionsIn(skip).includes(name));
    if (asked.length >= (needsAll ? functions.length : 1) && !skippedIds.includes(id)) selection.set(id, asked);
  }
  if (selection.size === 0) throw new RangeError("skip leaves no check to run.");
  // No other check means anything without this one. It asks only for what the others may ask for.
  const others = [...selection].filter(([id]) => id !== CONVERSATION.id);
  const asked = others.length > 0 ? functionsIn(others.flatMap(([, names]) => names)) : functionsOf(selection);
  const compared = others.flatMap(([id, names]) => (comparesNothing(id) ? [] : names));
  const complaint = missingComparison(
    settings,
    asked.filter((name) => !compared.includes(name)),
  );
  if (complaint) throw new RangeError(complaint);
  return new Map([[CONVERSATION.id, asked], ...others]);
}

export function functionsOf(selection: Selection): readonly FunctionName[] {
  return selection.get(CONVERSATION.id) ?? [];
}

/** Whether the run is the whole check of its depth, with nothing left out or excused. */
export function isComplete({ allow }: Settings, selection: Selection): boolean {
  return allow.length === 0 && CHECKS.every(({ id, functions }) => selection.get(id)?.length === functions.length);
}
