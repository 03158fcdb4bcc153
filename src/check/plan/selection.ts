// Which checks run, and which functions each of them may ask for.
import { FUNCTION_NAMES, type FunctionName } from "../../model/functions.ts";
import { optionFor } from "../../port/caller.ts";
import { UsageError } from "../../usage-error.ts";
import type { Settings } from "./options.ts";

/** The check that runs under any selection. */
export const CONVERSATION_CHECK = "protocol/conversation";

/** What a selection needs to know of a check. */
export interface Selectable {
  readonly id: string;
  /** The functions that its cases ask for. */
  readonly functions: readonly FunctionName[];
  /** Set where it compares answers with the reference's. A law or a test of chance does not. */
  readonly compares?: boolean;
  /** Set where a single case needs all of them. Other checks run with any one. */
  readonly needsAll?: boolean;
}

/** The functions that each selected check may ask for, by its id. */
export type Selection = ReadonlyMap<string, readonly FunctionName[]>;

const functionsIn = (words: readonly string[]): FunctionName[] =>
  FUNCTION_NAMES.filter((name) => words.some((word) => word.toLowerCase() === name));

/** The ids that an id, a group or a pattern with `*` stands for. */
function matching(option: string, pattern: string, ids: readonly string[]): string[] {
  const source = pattern
    .replace(/\/$/, "")
    .replace(/[^\w*]/g, "\\$&")
    .replace(/\*+/g, ".*");
  const found = ids.filter((id) => new RegExp(`^${source}(/|$)`, "i").test(id));
  if (found.length > 0) return found;
  const near = [...FUNCTION_NAMES, ...ids].find((name) => pattern !== "" && name.includes(pattern));
  const cure = near
    ? `Did you mean ${near}?`
    : `Give ${FUNCTION_NAMES.join(", ")}, or an id from \`holcheck check --list\`.`;
  throw new UsageError(`${option} "${pattern}" matches no check. ${cure}`);
}

function idsIn(option: string, words: readonly string[], ids: readonly string[]): string[] {
  return words.filter((word) => functionsIn([word]).length === 0).flatMap((pattern) => matching(option, pattern, ids));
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
export function selectChecks(checks: readonly Selectable[], settings: Settings): Selection {
  const { only, skip } = settings;
  const ids = checks.map(({ id }) => id);
  const wantedIds = only.length > 0 ? idsIn("only", only, ids) : ids;
  const skippedIds = idsIn("skip", skip, ids);
  const selection = new Map<string, readonly FunctionName[]>();
  for (const { id, functions, needsAll } of checks) {
    const asked = functions
      .filter((name) => wantedIds.includes(id) || functionsIn(only).includes(name))
      .filter((name) => !functionsIn(skip).includes(name));
    if (asked.length >= (needsAll ? functions.length : 1) && !skippedIds.includes(id)) selection.set(id, asked);
  }
  if (selection.size === 0) throw new UsageError("skip leaves no check to run.");
  // No other check means anything without this one. It asks only for what the others may ask for.
  const others = [...selection].filter(([id]) => id !== CONVERSATION_CHECK);
  const asked = others.length > 0 ? functionsIn(others.flatMap(([, names]) => names)) : selectedFunctions(selection);
  const compared = checks.flatMap(({ id, compares }) => (compares && selection.get(id)) || []);
  const uncompared = asked.filter((name) => !compared.includes(name));
  const complaint = missingComparison(settings, uncompared);
  if (complaint) throw new UsageError(complaint);
  return new Map([[CONVERSATION_CHECK, asked], ...others]);
}

export function selectedFunctions(selection: Selection): readonly FunctionName[] {
  return selection.get(CONVERSATION_CHECK) ?? [];
}
