// The further fields that a port's `simulate` takes.
import { type Ask, PortError } from "./connection.ts";
import type { Named } from "./named.ts";
import type { FieldsRequest } from "./request.ts";

export const FIELDS: FieldsRequest = { name: "fields", count: 0 };

/** Each further field, with the text of its default. Nothing for a port that does not answer `fields`. */
export async function askFields(ask: Ask): Promise<Named<string> | undefined> {
  try {
    return (await ask(FIELDS)).defaults;
  } catch (error) {
    if (error instanceof PortError && error.trouble === "unsupported") return undefined;
    throw error;
  }
}

/** What a port takes, as the end of a sentence on a name that is not among it. */
export function whatItTakes(fields: Named<string>): string {
  return `its \`fields\` lists ${Object.keys(fields).join(", ") || "none"}`;
}
