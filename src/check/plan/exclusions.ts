// Decides which requests the options exclude: calls of a function that is not selected, and requests that could trigger
// a bug which --allow excuses.

import type { FunctionName } from "../../model/functions.ts";
import { type Ask, CHANGES_INPUT, NotSent, PortError, withNamed } from "../../port/connection.ts";
import { functionOf, type Request, resultLength } from "../../port/request.ts";
import { ALLOWABLE_CAUSES } from "./allowable.ts";
import { isWithinDepth } from "./depth.ts";
import type { Settings } from "./options.ts";

/** Returns the first cause in `allow` that excludes `request`, or undefined. */
export function findAllowance(request: Request, allow: readonly string[]): string | undefined {
  return allow.find((id) => ALLOWABLE_CAUSES[id](request));
}

/** Returns why `request` must not be sent, or undefined if it may be. `functions` are the selected functions. */
export function whyExcluded(
  request: Request,
  functions: readonly FunctionName[],
  allow: readonly string[],
): string | undefined {
  if (!functions.includes(functionOf(request))) return "its functions are left out";
  const cause = findAllowance(request, allow);
  return cause && `${cause} is allowed`;
}

/**
 * Wraps `ask` to hide that the port modified its input. It drops the samples that the port prints back after its
 * result, and turns an error that was only about such a side effect back into the answer.
 */
export function ignoreInputChanges(ask: Ask): Ask {
  return async (request) => {
    const answer = await ask(request).catch(
      (error) => (error instanceof PortError && error.details.answer) || Promise.reject(error),
    );
    return "samples" in request ? withNamed(answer.subarray(0, resultLength(request)), answer.named) : answer;
  };
}

/** Wraps `ask` so that an excluded request rejects with `NotSent`, and never reaches the port. */
export function withExclusions(ask: Ask, functions: readonly FunctionName[], allow: readonly string[]): Ask {
  const send = allow.includes(CHANGES_INPUT) ? ignoreInputChanges(ask) : ask;
  return (request) => {
    const exclusion = whyExcluded(request, functions, allow);
    return exclusion ? Promise.reject(new NotSent(exclusion, true)) : send(request);
  };
}

/** Like `whyExcluded`, but also excludes a request that is too large or too extreme for --depth. */
export function whyExcludedAtDepth(
  request: Request,
  functions: readonly FunctionName[],
  { depth, allow }: Settings,
): string | undefined {
  return isWithinDepth(request, depth)
    ? whyExcluded(request, functions, allow)
    : `its requests lie beyond depth ${depth}`;
}
