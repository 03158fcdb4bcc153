import { parseRequest, type Request, sizeOf, validateRequest } from "../../port/request.ts";
import { DEPTHS } from "./depth.ts";

const FORMS = [
  /^simulate -?\d+( [^\s=]+){7}( [a-zA-Z]\w{0,63}=\S+)*$/,
  /^random -?\d+ \S+$/,
  /^percentile \S.*$/,
  /^(mean|summarize)( .*)?$/,
];

/** Reads a request from a file. Nothing in a file is trusted, so it must be one that holcheck could have sent. */
export function readRequest(line: unknown): Request {
  if (typeof line !== "string" || !FORMS.some((form) => form.test(line)))
    throw new RangeError("it has a line that is not a request");
  const request = parseRequest(line);
  validateRequest(request);
  if (sizeOf(request) <= DEPTHS.deep.largestSize) return request;
  throw new RangeError("it has a request that is larger than any that holcheck sends");
}
