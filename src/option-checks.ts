// Validates the options objects that the library's functions take.
import * as v from "valibot";
import { refuse } from "./model/validate.ts";

/**
 * Throws unless `given` is an object with only `known` keys. `kind` names a key in the message, such as "an option".
 */
export function refuseUnknownKeys(kind: string, given: object, known: readonly string[]): void {
  if (typeof given !== "object" || given === null || Array.isArray(given)) refuse(kind, "given in an object", given);
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) refuse(kind, `one of ${known.join(", ")}`, unknown);
}

/** Throws if an option is present and does not match its schema. The schema's message says what it must be. */
export function validateOptions(given: object, schemas: v.ObjectEntries): void {
  const [issue] = v.safeParse(v.partial(v.object(schemas)), given).issues ?? [];
  if (issue?.path) refuse(String(issue.path[0].key), issue.message, issue.path[0].value);
}
