// Reads the JSON files that holcheck has written. Nothing in a file is trusted.
import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import * as v from "valibot";
import { parseRequest, type Request, sizeOf, validateRequest } from "../../port/request.ts";
import { excerpt } from "../../port/text.ts";
import { UsageError } from "../../usage-error.ts";
import { DEPTHS } from "./depth.ts";

/** The decoder follows a byte-order mark. Windows PowerShell saves UTF-16 with one. */
export function readText(path: string): string {
  return legacyHookDecode(readFileSync(path));
}

/** Throws a `UsageError` that starts with `complaint`, and says what is wrong with the file and where. */
export function readStored<T>(path: string, schema: v.GenericSchema<unknown, T>, complaint: string): T {
  try {
    return v.parse(schema, JSON.parse(readText(path)), { abortEarly: true });
  } catch (error) {
    const why = error instanceof SyntaxError ? "it is cut short, or is not JSON" : excerpt((error as Error).message);
    const place = v.isValiError(error) && v.getDotPath(error.issues[0]);
    throw new UsageError(`${path} ${complaint}: ${place ? `it is damaged at ${excerpt(place)}: ` : ""}${why}.`);
  }
}

const REQUEST_LINE =
  /^(simulate -?\d+( [^\s=]+){7}( [^\s=]+=\S+)*|random -?\d+ \S+|percentile \S.*|(mean|summarize)( .*)?)$/;

/** A line of the protocol that holcheck could have sent. */
export const STORED_REQUEST: v.GenericSchema<string, Request> = v.pipe(
  v.string(),
  v.regex(REQUEST_LINE, "this is not a request"),
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      const request = parseRequest(dataset.value);
      validateRequest(request);
      return request;
    } catch (error) {
      addIssue({ message: (error as Error).message });
      return NEVER;
    }
  }),
  v.check((request) => sizeOf(request) <= DEPTHS.deep.largestSize, "this is larger than any request of a check"),
);
