// Shrinks the history of a failure that happens only after earlier requests.
import type { Request } from "../../port/request.ts";
import type { Judgement } from "../judge/failure.ts";
import type { Budget } from "./prober.ts";

/** Sends these earlier requests to a fresh process. Resolves to the failure if it happens again. */
export type Replay = (requests: Request[]) => Judgement;

/**
 * The limit on tries at removing requests. Each try starts a process, and most tries are wasted if the bug depends only
 * on the number of requests.
 */
const MAX_TRIES = 20;
/** The suffix of the history that is replayed grows by this factor until the failure reproduces. */
const GROWTH_FACTOR = 6;

/**
 * Searches for a short subsequence of `history` that reproduces the failure, and returns that failure. Returns
 * undefined if even the whole history does not reproduce it.
 */
export async function shrinkHistory(history: readonly Request[], budget: Budget, replay: Replay): Judgement {
  let requests = history.slice(-1);
  let failure = await replay(requests);
  while (!failure && requests.length < history.length) {
    requests = budget.hasRemaining() ? history.slice(-GROWTH_FACTOR * requests.length) : [...history];
    failure = await replay(requests);
  }
  if (!failure) return undefined;

  // Delta debugging: try removing chunks of requests, and halve the chunk size after each pass.
  let tries = 0;
  for (let chunk = requests.length >> 1; chunk > 0; chunk >>= 1) {
    for (let at = 0; at < requests.length && chunk < requests.length; ) {
      if (tries++ === MAX_TRIES || !budget.hasRemaining()) return failure;
      const shorter = requests.toSpliced(at, chunk);
      const again = await replay(shorter);
      if (again) [requests, failure] = [shorter, again];
      else at += chunk;
    }
  }
  return failure;
}
