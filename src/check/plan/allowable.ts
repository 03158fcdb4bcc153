// The known bugs ("causes") that --allow can excuse. Each has a predicate for the requests that could trigger the bug.
// If the cause is allowed, those requests are not sent.
import { CHANGES_INPUT, FAILS_AT_EXIT } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";

/** Whether a request has a seed that is negative, or too wide for an int32. */
function hasNegativeOrWideSeed(request: Request): boolean {
  return "seed" in request && (request.seed < 0 || request.seed >= 2 ** 31);
}

export const ALLOWABLE_CAUSES: Record<string, (request: Request) => boolean> = {
  "streams-guard": (request) => request.name === "simulate" && request.streams < 1,
  "factor-guard": (request) => request.name === "simulate" && request.rtoFactor <= 0,
  "jitter-guard": (request) => request.name === "simulate" && request.jitterMs < 0,
  "no-messages": (request) => request.name === "simulate" && request.count === 0,
  "no-samples": (request) => "samples" in request && request.samples.length === 0,
  "rank-guard": (request) => request.name === "percentile" && (request.p <= 0 || request.p > 100),
  "seed-refused": hasNegativeOrWideSeed,
  "seed-32-bits": hasNegativeOrWideSeed,
  "seed-sign": (request) => "seed" in request && request.seed < 0,
  "seed-as-float": (request) => "seed" in request && !Number.isSafeInteger(Number(request.seed)),
  // These two exclude no request. Allowing them ignores a side effect: modifying the input, or failing at exit.
  [CHANGES_INPUT]: () => false,
  [FAILS_AT_EXIT]: () => false,
};
