// Checks on the objects of options that the library takes.
import { refuse } from "./model/validate.ts";

/** `kind` is what one key is called, such as "an option". */
export function refuseUnknownKeys(kind: string, given: object, known: readonly string[]): void {
  if (typeof given !== "object" || given === null || Array.isArray(given)) refuse(kind, "given in an object", given);
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) refuse(kind, `one of ${known.join(", ")}`, unknown);
}

/** Refuses an option that is given and has another type. */
export function validateType(option: string, value: unknown, type: "boolean" | "string" | "function"): void {
  if (value !== undefined && typeof value !== type) refuse(option, `a ${type}`, value);
}
