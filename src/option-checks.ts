// Checks on the objects of options that the library takes.
import * as v from "valibot";
import { refuse } from "./model/validate.ts";

/** `kind` is what one key is called, such as "an option". */
export function refuseUnknownKeys(kind: string, given: object, known: readonly string[]): void {
  if (typeof given !== "object" || given === null || Array.isArray(given)) refuse(kind, "given in an object", given);
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) refuse(kind, `one of ${known.join(", ")}`, unknown);
}

/** Refuses an option that is given and does not fit its schema. The schema's message says what it must be. */
export function validateOptions(given: object, schemas: v.ObjectEntries): void {
  const [issue] = v.safeParse(v.partial(v.object(schemas)), given).issues ?? [];
  if (issue?.path) refuse(String(issue.path[0].key), issue.message, issue.path[0].value);
}
