// Detects a stale recording. If a port has a config field, a nested field or a summary value that the recording lacks,
// then it has a feature that no recorded case tests.
import { type ByName, formatValue, isObject, type Json, lookUp } from "../../port/named.ts";
import { excerpt } from "../../port/text.ts";
import type { FieldValues } from "../plan/recording.ts";

export const STALE_RECORDING = "stale-recording";
/** In the answer to `fields`, this key stands for every key of a map. */
const ANY_KEY = "*";

/**
 * Returns the paths of the members that `example` has and that none of `values` sets, such as `burst.length`.
 * If no value is an object, as with a pointer that is always null, the struct is never used and nothing is returned.
 */
function unsetMembersIn(path: string, example: Json, values: readonly Json[]): string[] {
  if (Array.isArray(example)) return unsetMembersIn(path, example[0], values.filter(Array.isArray).flat());
  const objects = values.filter(isObject);
  if (!isObject(example) || objects.length === 0) return [];
  return Object.entries(example).flatMap(([key, member]) => {
    if (key === ANY_KEY) return unsetMembersIn(path, member, objects.flatMap(Object.values));
    const given = objects.map((object) => lookUp(object, key)).filter((value) => value !== undefined);
    return given.length > 0 ? unsetMembersIn(`${path}.${key}`, member, given) : [`${path}.${key}`];
  });
}

/**
 * Returns the paths of the nested fields that a program lists and that none of `values` sets. `listed` is its answer to
 * the `fields` request, with the names spelled as in `values`.
 */
export function findUnsetMembers(listed: ByName, values: FieldValues): string[] {
  return Object.entries(values).flatMap(([name, tried]) => unsetMembersIn(name, listed[name], tried));
}

/** Returns, for example, "the fields `a` and `b`". The names come from a port, so they are escaped. */
export function listNames(noun: string, names: readonly string[]): string {
  const quoted = names.map((name) => `\`${excerpt(formatValue(name).slice(1, -1))}\``);
  return `the ${noun}${names.length > 1 ? "s" : ""} ${quoted.join(" and ")}`;
}

/**
 * Returns undefined if the port has no field or result that the recording lacks. Otherwise either of the two may be out
 * of date, so the message says what each one lacks.
 */
export function whyStale(noun: "field" | "result", portOnly: string[], recordingOnly: string[]): string | undefined {
  if (portOnly.length === 0) return undefined;
  return [
    `The port has ${listNames(noun, portOnly)}, which the recording lacks.`,
    ...(recordingOnly.length > 0 ? [`The recording has ${listNames(noun, recordingOnly)}, which the port lacks.`] : []),
    "If your Go has changed since it was recorded, record it again. If not, change the port.",
  ].join(" ");
}
