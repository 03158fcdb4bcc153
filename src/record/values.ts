// Chooses the values to try for each extra config field of the user's simulator. They come from --field and --invalid,
// or else from the recording that is being replaced.
import { isDeepStrictEqual } from "node:util";
import { quote } from "shlex";
import { findUnsetMembers } from "../check/judge/stale.ts";
import type { FieldValues, Recording } from "../check/plan/recording.ts";
import { describeListedFields } from "../port/fields.ts";
import { type ByName, findSpelling, formatValue, type Json, lookUp, namesOnlyInSecond } from "../port/named.ts";
import { furtherOf, type Request } from "../port/request.ts";
import { UsageError } from "../usage-error.ts";

/** The values of --field and of --invalid. */
export type Values = Pick<Recording, "fields" | "invalid">;

/** Maps each name in an earlier recording to its name now. A field or result that is gone has no entry. */
export type NameMap = ReadonlyMap<string, string>;

/** Returns `name=value,value`, as --field takes it. */
export function formatField(name: string, values: readonly Json[]): string {
  return `${name}=${values.map(formatValue).join()}`;
}

/** Matches old names with new ones. If a name is gone, and a new name has the same values, that counts as a rename. */
export function matchNames(before: FieldValues, after: FieldValues): NameMap {
  const sorted = (values: readonly Json[]): string[] => values.map(formatValue).sort();
  const unmatched = new Set(namesOnlyInSecond(before, after));
  const matches = new Map<string, string>();
  for (const [name, values] of Object.entries(before)) {
    const hasSameValues = (other: string): boolean => isDeepStrictEqual(sorted(after[other]), sorted(values));
    const match = findSpelling(after, name) ?? [...unmatched].find(hasSameValues);
    if (match === undefined) continue;
    matches.set(name, match);
    unmatched.delete(match);
  }
  return matches;
}

/** Returns the entries under their new names, without those that are gone. */
export function renameKeys<T>(named: ByName<T>, names: NameMap): ByName<T> {
  const kept = Object.entries(named).filter(([name]) => names.has(name));
  return Object.fromEntries(kept.map(([name, value]) => [names.get(name), value]));
}

/** Returns the request with each renamed field under its new name. A field that is gone keeps its old name. */
export function renameFields(request: Request, names: NameMap): Request {
  const renamed = Object.entries(furtherOf(request)).map(([name, value]) => [names.get(name) ?? name, value]);
  return request.name === "simulate" ? { ...request, further: Object.fromEntries(renamed) } : request;
}

/** Returns every value of every field, each with the name of its field. */
export function eachValue(fields: FieldValues): [field: string, value: Json][] {
  return Object.entries(fields).flatMap(([field, values]) => values.map((value): [string, Json] => [field, value]));
}

/** Returns the first value of each field. That value usually turns the feature off. */
export function firstValues(fields: FieldValues): ByName {
  return Object.fromEntries(Object.entries(fields).map(([name, [first]]) => [name, first]));
}

/** Returns the values for each field in `names`. Those that are given replace the earlier ones. */
export function chooseValues(names: readonly string[], given: Values, earlier: Values): Values {
  const fields = Object.fromEntries(
    names.map((name) => [name, lookUp(given.fields, name) ?? lookUp(earlier.fields, name) ?? []]),
  );
  const earlierInvalid = renameKeys(earlier.invalid, matchNames(earlier.fields, fields));
  const invalid: Record<string, readonly Json[]> = {};
  for (const name of names) {
    const isStillInvalid = (value: Json): boolean => !fields[name].some((valid) => isDeepStrictEqual(valid, value));
    const values = lookUp(given.invalid, name) ?? lookUp(earlierInvalid, name)?.filter(isStillInvalid);
    if (values?.length) invalid[name] = values;
  }
  return { fields, invalid };
}

/**
 * Throws if the user gave a field that the program does not list, or if a listed field or nested field has no value.
 * `listed` is the program's answer to the `fields` request.
 */
export function requireSameFields(listed: ByName, given: Values, { fields }: Values): void {
  const [unknown] = namesOnlyInSecond(listed, { ...given.fields, ...given.invalid });
  if (unknown) throw new UsageError(`The program does not take the field ${unknown}: ${describeListedFields(listed)}.`);
  const asOption = (name: string): string => `--field ${quote(`${formatField(name, [listed[name]])},...`)}`;
  const missing = Object.keys(listed).filter((name) => fields[name].length === 0);
  if (missing.length > 0) {
    throw new UsageError(
      "The program takes further fields, and a recording without them would check too little. " +
        `Give the values to try, each as JSON or as a bare word: ${missing.map(asOption).join(" ")}`,
    );
  }
  const [unset] = findUnsetMembers(listed, fields);
  if (unset) {
    const option = asOption(unset.split(".")[0]);
    throw new UsageError(`No value sets the member ${unset}, so it would go unchecked. Give values that do: ${option}`);
  }
}
