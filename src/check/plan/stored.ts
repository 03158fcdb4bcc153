// Reads the JSON files that holcheck has written: reports and recordings. Everything in them is validated.
import { readFileSync } from "node:fs";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import * as v from "valibot";
import { formatRequest, parseRequest, type Request, sizeOf, validateRequest } from "../../port/request.ts";
import { excerpt } from "../../port/text.ts";
import { UsageError } from "../../usage-error.ts";
import { DEPTHS } from "./depth.ts";

const MERGE_CONFLICT =
  "it has the marks of a merge conflict. Keep one side whole, as with `git checkout --ours` on it, and then write " +
  "the file again with holcheck";

/** Reads UTF-8, or UTF-16 if the file starts with a byte-order mark, as files from Windows PowerShell do. */
export function readText(path: string): string {
  return legacyHookDecode(readFileSync(path));
}

/** Throws a `UsageError` that has the path, then `complaint`, and then what is wrong with the file and where. */
export function readStored<T>(path: string, schema: v.GenericSchema<unknown, T>, complaint: string): T {
  try {
    const text = readText(path);
    if (/^<{7}/m.test(text)) throw new Error(MERGE_CONFLICT);
    return v.parse(schema, JSON.parse(text), { abortEarly: true });
  } catch (error) {
    const why = error instanceof SyntaxError ? "it is cut short, or is not JSON" : excerpt((error as Error).message);
    const place = v.isValiError(error) && v.getDotPath(error.issues[0]);
    throw new UsageError(`${path} ${complaint}: ${place ? `it is damaged at ${excerpt(place)}: ` : ""}${why}.`);
  }
}

const REQUEST_LINE =
  /^(simulate -?\d+( [^\s=]+){7}( [^\s=]+=\S+)*|random -?\d+ \S+|percentile \S.*|(mean|summarize)( .*)?)$/;

/** Returns a schema that parses a request line, and then calls `validate`, which throws to refuse it. */
function requestSchema(validate: (request: Request, line: string) => void): v.GenericSchema<string, Request> {
  return v.pipe(
    v.string(),
    v.regex(REQUEST_LINE, "this is not a request"),
    v.rawTransform(({ dataset, addIssue, NEVER }) => {
      try {
        const request = parseRequest(dataset.value);
        validate(request, dataset.value);
        return request;
      } catch (error) {
        addIssue({ message: (error as Error).message });
        return NEVER;
      }
    }),
    v.check((request) => sizeOf(request) <= DEPTHS.deep.largestSize, "this is larger than any request of a check"),
  );
}

/** A request that the book's simulator can answer. */
export const BOOK_REQUEST = requestSchema(validateRequest);

/** A request to the user's modified simulator. It may have values that the book's refuses, such as a loss rate of 1. */
export const RECORDING_REQUEST = requestSchema((request, line) => {
  // Detect a damaged number by a round trip: it parses as NaN, and so formats differently.
  if (!line.startsWith(formatRequest({ ...request, further: {} } as Request))) throw new Error("this is not a request");
});
