import { UNKNOWN_PROFILE } from "../../../src/check/judge/profile.ts";
import { call } from "../../../src/port/call.ts";
import { unsupportedError } from "../../../src/port/connection.ts";
import { SEED } from "../../zoo/faulty.ts";

export const on = (source, more = {}, depth = "normal") => ({
  profile: { ...UNKNOWN_PROFILE, source, ...more },
  depth,
});
export const GO = on("go");

/** Asks a port, and notes each request in `sent`. */
export function noting(port, sent = []) {
  return async (request) => {
    sent.push(request);
    if (!port[request.name]) throw unsupportedError(request);
    return Float64Array.from(call(port, request));
  };
}

/** Edits that pass draw number `n`, whose value is `x`, through an expression. */
export const changingDraws = (code) => [SEED, `((next, n) => () => ((x) => ${code})(next(), n++))(${SEED}, -1)`];
