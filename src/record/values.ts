// The values to try for each further field: those of the options, and those of the recording that is replaced.
import { isDeepStrictEqual } from "node:util";
import { quote } from "shlex";
import type { FieldValues, Recording } from "../check/plan/recording.ts";
import { describeListedFields } from "../port/fields.ts";
import { findSpelling, formatValue, type Json, type Named, namesMissingFrom } from "../port/named.ts";
import { UsageError } from "../usage-error.ts";

/** What --field and --invalid give. */
export type Values = Pick<Recording, "fields" | "invalid">;

/** A field and some of its values, as --field takes them. */
export function fieldInWords(name: string, values: readonly Json[]): string {
  return `${name}=${values.map(formatValue).join()}`;
}

function valuesOf(field: string, from: FieldValues): readonly Json[] | undefined {
  const spelling = findSpelling(from, field);
  return spelling === undefined ? undefined : from[spelling];
}

/** The values for each of these fields. Those that are given take the place of the earlier ones. */
export function valuesFor(names: readonly string[], given: Values, earlier: Values): Values {
  const fields: Record<string, readonly Json[]> = {};
  const invalid: Record<string, readonly Json[]> = {};
  for (const name of names) {
    const valid = valuesOf(name, given.fields) ?? valuesOf(name, earlier.fields) ?? [];
    const isValidNow = (value: Json): boolean => valid.some((one) => isDeepStrictEqual(one, value));
    const refused = valuesOf(name, given.invalid) ?? valuesOf(name, earlier.invalid)?.filter((one) => !isValidNow(one));
    fields[name] = valid;
    if (refused?.length) invalid[name] = refused;
  }
  return { fields, invalid };
}

/** The program must list every field that is given, and every field that it lists needs values. */
export function requireSameFields(listed: Named, given: Values, { fields }: Values): void {
  const [unknown] = namesMissingFrom(listed, { ...given.fields, ...given.invalid });
  if (unknown) throw new UsageError(`The program does not take the field ${unknown}: ${describeListedFields(listed)}.`);
  const missing = Object.keys(listed).filter((field) => fields[field].length === 0);
  if (missing.length === 0) return;
  const options = missing.map((field) => `--field ${quote(`${fieldInWords(field, [listed[field]])},...`)}`);
  throw new UsageError(
    "The program takes further fields, and a recording without them would check too little. " +
      `Give the values to try, each as JSON or as a bare word: ${options.join(" ")}`,
  );
}
