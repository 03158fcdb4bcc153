// Applies --only and --skip: decides which checks run, and which of the port's functions each may call.
import { FUNCTION_NAMES, type FunctionName } from "../../model/functions.ts";
import { optionFor } from "../../port/caller.ts";
import { UsageError } from "../../usage-error.ts";
import type { Settings } from "./options.ts";

/** The id of the check that the port starts and follows the protocol. It runs whatever is selected. */
export const PROTOCOL_CHECK_ID = "protocol/conversation";

/** The fields of a `Check` that selection uses. */
export interface Selectable {
  readonly id: string;
  /** The port functions that the check's cases call. */
  readonly functions: readonly FunctionName[];
  /** True if the check compares answers with the reference's. Laws and statistical tests do not. */
  readonly compares?: boolean;
  /** True if the check runs only if all its `functions` are selected. Otherwise one is enough. */
  readonly needsAll?: boolean;
}

/** Maps the id of each selected check to the functions that it may call. */
export type Selection = ReadonlyMap<string, readonly FunctionName[]>;

const pickFunctions = (words: readonly string[]): FunctionName[] =>
  FUNCTION_NAMES.filter((name) => words.some((word) => word.toLowerCase() === name));

/**
 * Returns the ids that match `pattern`: a whole id, a group such as `law`, or a glob with `*`. Matching is
 * case-insensitive. Throws a `UsageError` if no id matches.
 */
function matchIds(option: string, pattern: string, ids: readonly string[]): string[] {
  const source = pattern
    .replace(/\/$/, "")
    .replace(/[^\w*]/g, "\\$&")
    .replace(/\*+/g, ".*");
  const found = ids.filter((id) => new RegExp(`^${source}(/|$)`, "i").test(id));
  if (found.length > 0) return found;
  const suggestion = [...FUNCTION_NAMES, ...ids].find((name) => pattern !== "" && name.includes(pattern));
  const hint = suggestion
    ? `Did you mean ${suggestion}?`
    : `Give ${FUNCTION_NAMES.join(", ")}, or an id from \`holcheck check --list\`.`;
  throw new UsageError(`${option} "${pattern}" matches no check. ${hint}`);
}

function resolveIds(option: string, words: readonly string[], ids: readonly string[]): string[] {
  const patterns = words.filter((word) => pickFunctions([word]).length === 0);
  return patterns.flatMap((pattern) => matchIds(option, pattern, ids));
}

/**
 * Returns an error message if the user explicitly required `exact` or `close`, but some functions are never compared
 * with the reference. Otherwise returns undefined.
 */
export function whyRequireUnmet(settings: Settings, uncompared: readonly FunctionName[]): string | undefined {
  const { require, isRequireExplicit, caller } = settings;
  if (!isRequireExplicit || require === "equivalent" || uncompared.length === 0) return undefined;
  const names = uncompared.map((name) => `\`${name}\``).join(" or ");
  return (
    `${optionFor(caller, "require", require)} needs a comparison with the reference, and the selected checks make ` +
    `none of ${names}. Leave it out, or select the group compare as well.`
  );
}

/** Returns the selected checks in table order, so that two spellings of the same selection behave alike. */
export function selectChecks(checks: readonly Selectable[], settings: Settings): Selection {
  const { only, skip } = settings;
  const ids = checks.map(({ id }) => id);
  const wantedIds = only.length > 0 ? resolveIds("only", only, ids) : ids;
  const skippedIds = resolveIds("skip", skip, ids);
  const selection = new Map<string, readonly FunctionName[]>();
  for (const { id, functions, needsAll } of checks) {
    const asked = functions
      .filter((name) => wantedIds.includes(id) || pickFunctions(only).includes(name))
      .filter((name) => !pickFunctions(skip).includes(name));
    if (asked.length >= (needsAll ? functions.length : 1) && !skippedIds.includes(id)) selection.set(id, asked);
  }
  if (selection.size === 0) throw new UsageError("skip leaves no check to run.");
  // The protocol check is always added, since every other check relies on it. It calls only the functions they call.
  const others = [...selection].filter(([id]) => id !== PROTOCOL_CHECK_ID);
  const asked = others.length > 0 ? pickFunctions(others.flatMap(([, names]) => names)) : selectedFunctions(selection);
  const compared = checks.flatMap(({ id, compares }) => (compares && selection.get(id)) || []);
  const uncompared = asked.filter((name) => !compared.includes(name));
  const problem = whyRequireUnmet(settings, uncompared);
  if (problem) throw new UsageError(problem);
  return new Map([[PROTOCOL_CHECK_ID, asked], ...others]);
}

export function selectedFunctions(selection: Selection): readonly FunctionName[] {
  return selection.get(PROTOCOL_CHECK_ID) ?? [];
}
