// Requests that the options leave out: those of a function that is not selected, and those of an allowed cause.
import type { FunctionName } from "../model/functions.ts";
import { type Ask, PortError } from "../port/connection.ts";
import { functionOf, type Request } from "../port/request.ts";
import { ALLOWABLE, CHANGES_INPUT } from "./causes/allowable.ts";

/** The error for a request that must not be sent. Its `cause` is set where an allowance is the reason. */
export function exclusionOf(
  request: Request,
  functions: readonly FunctionName[],
  allow: readonly string[],
): PortError | undefined {
  if (!functions.includes(functionOf(request)))
    return new PortError("left-out", "its functions are left out", { request });
  const cause = allow.find((id) => ALLOWABLE[id](request));
  return cause === undefined ? undefined : new PortError("left-out", `${cause} is allowed`, { request, cause });
}

/** Sends no request that is left out. Where `changes-input` is allowed, gives answers with no sign of a change. */
export function excluding(ask: Ask, functions: readonly FunctionName[], allow: readonly string[]): Ask {
  return async (request) => {
    const exclusion = exclusionOf(request, functions, allow);
    if (exclusion) throw exclusion;
    if (!allow.includes(CHANGES_INPUT)) return ask(request);
    const answer = await ask(request).catch((error: PortError) => error.details.answer ?? Promise.reject(error));
    return request.name === "percentile" ? answer.subarray(0, 1) : answer;
  };
}
