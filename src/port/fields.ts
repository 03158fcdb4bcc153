// The further fields that a port's `simulate` takes.
import { RUN_FIELDS } from "../model/config.ts";
import { type Ask, PortError } from "./connection.ts";
import { isSameName, type Named } from "./named.ts";

export function isFieldOfTheBook(name: string): boolean {
  return RUN_FIELDS.some((field) => isSameName(field, name));
}

/** Each further field with its default. Nothing for a port that does not answer `fields`. */
export async function askFields(ask: Ask): Promise<Named | undefined> {
  try {
    return (await ask({ name: "fields", count: 0 })).named ?? {};
  } catch (error) {
    if (error instanceof PortError && error.trouble === "unsupported") return undefined;
    throw error;
  }
}

/** What a port takes, as the end of a sentence on a name that is not among it. */
export function whatItTakes(fields: Named): string {
  return `its \`fields\` lists ${Object.keys(fields).join(", ") || "none"}`;
}
