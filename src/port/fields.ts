// The optional request `fields`. A port answers it with its extra config fields: those that the book's simulator lacks.
import { type Ask, PortError } from "./connection.ts";
import type { ByName } from "./named.ts";
import { functionOf, type MetaRequest } from "./request.ts";

export const FIELDS_REQUEST: MetaRequest = { name: "fields", count: 0 };

/** Whether an error only says that the port lacks an optional request, such as `random` or `fields`. */
export function lacksOptionalRequest({ errorKind, details: { request } }: PortError): boolean {
  return errorKind === "unsupported" && request !== undefined && request.name !== functionOf(request);
}

/** Returns each added field with an example value, or undefined if the port does not answer `fields`. */
export async function askFields(ask: Ask): Promise<ByName | undefined> {
  try {
    return (await ask(FIELDS_REQUEST)).named ?? {};
  } catch (error) {
    if (error instanceof PortError && lacksOptionalRequest(error)) return undefined;
    throw error;
  }
}

/** Returns the end of an error message about a field that the port does not list. */
export function describeListedFields(fields: ByName<unknown>): string {
  return `its \`fields\` lists ${Object.keys(fields).join(", ") || "none"}`;
}
