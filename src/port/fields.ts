// What a program says about itself: the further fields that its `simulate` takes, and how it was built.
import { type Ask, PortError } from "./connection.ts";
import type { Named } from "./named.ts";
import type { AboutRequest } from "./request.ts";

export const FIELDS_REQUEST: AboutRequest = { name: "fields", count: 0 };

/** Each further field, with its default. Nothing for a port that does not answer `fields`. */
export async function askFields(ask: Ask): Promise<Named | undefined> {
  try {
    return (await ask(FIELDS_REQUEST)).named ?? {};
  } catch (error) {
    if (error instanceof PortError && error.errorKind === "unsupported") return undefined;
    throw error;
  }
}

/** Only the Go adapter answers this. Any other program says `unsupported` or `error`. */
export async function isFusing(ask: Ask): Promise<boolean> {
  try {
    return (await ask({ name: "fusing", count: 1 }))[0] === 1;
  } catch (error) {
    if (error instanceof PortError && ["unsupported", "error"].includes(error.errorKind)) return false;
    throw error;
  }
}

/** What a port takes, as the end of a sentence on a name that is not among it. */
export function describeListedFields(fields: Named): string {
  return `its \`fields\` lists ${Object.keys(fields).join(", ") || "none"}`;
}
