// Checks on the objects of options that the library takes.
import { refuse } from "./model/validate.ts";

/** `kind` is what one key is called, such as "an option". */
export function refuseUnknownKeys(kind: string, given: object, known: readonly string[]): void {
  if (typeof given !== "object" || given === null || Array.isArray(given)) refuse(kind, "given in an object", given);
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) refuse(kind, `one of ${known.join(", ")}`, unknown);
}

/** What a value must be, in words and as a test. */
export type Rule = readonly [words: string, holds: (value: unknown) => boolean];

export function ofType(type: "boolean" | "string" | "function"): Rule {
  return [`a ${type}`, (value) => typeof value === type];
}

export function isTextOrTexts(value: unknown): boolean {
  return [value].flat().every((one) => typeof one === "string");
}

/** Refuses an option that is given and breaks its rule. */
export function validateOptions(given: object, rules: Readonly<Record<string, Rule>>): void {
  for (const [name, [words, holds]] of Object.entries(rules)) {
    const value = (given as Record<string, unknown>)[name];
    if (value !== undefined && !holds(value)) refuse(name, words, value);
  }
}
