// Requests that the options leave out: those of a function that is not selected, and those of an allowed cause.

import type { FunctionName } from "../../model/functions.ts";
import { type Ask, CHANGES_INPUT, NotSent, PortError, withNamed } from "../../port/connection.ts";
import { functionOf, type Request, resultLength } from "../../port/request.ts";
import { ALLOWABLE_CAUSES } from "./allowable.ts";
import { isWithinDepth } from "./depth.ts";
import type { Settings } from "./options.ts";

/** The allowed cause that leaves a request out. */
export function allowanceFor(request: Request, allow: readonly string[]): string | undefined {
  return allow.find((id) => ALLOWABLE_CAUSES[id](request));
}

/** Why a request must not be sent. */
export function whyExcluded(
  request: Request,
  functions: readonly FunctionName[],
  allow: readonly string[],
): string | undefined {
  if (!functions.includes(functionOf(request))) return "its functions are left out";
  const cause = allowanceFor(request, allow);
  return cause && `${cause} is allowed`;
}

/** Gives answers with no sign of what the port did to its input. */
export function ignoreInputChanges(ask: Ask): Ask {
  return async (request) => {
    const answer = await ask(request).catch(
      (error) => (error instanceof PortError && error.details.answer) || Promise.reject(error),
    );
    return "samples" in request ? withNamed(answer.subarray(0, resultLength(request)), answer.named) : answer;
  };
}

/** Sends no request that is left out. */
export function withExclusions(ask: Ask, functions: readonly FunctionName[], allow: readonly string[]): Ask {
  const send = allow.includes(CHANGES_INPUT) ? ignoreInputChanges(ask) : ask;
  return (request) => {
    const exclusion = whyExcluded(request, functions, allow);
    return exclusion ? Promise.reject(new NotSent(exclusion, true)) : send(request);
  };
}

/** Why a check with these settings would not send a request: for its depth, its function or an allowed cause. */
export function whyLeftOut(
  request: Request,
  functions: readonly FunctionName[],
  { depth, allow }: Settings,
): string | undefined {
  return isWithinDepth(request, depth)
    ? whyExcluded(request, functions, allow)
    : `its requests lie beyond depth ${depth}`;
}
