// For a fault that needs earlier requests: finds few that are enough.
import type { Request } from "../../port/request.ts";
import type { Judgement } from "../judge/failure.ts";
import type { Budget } from "./prober.ts";

/** Sends these earlier requests to a fresh process. Resolves to the failure if it happens again. */
export type Replay = (requests: Request[]) => Judgement;

/** Each try costs a process. Where only the number of requests counts, more tries would soon stop paying. */
const MAX_TRIES = 20;
/** The end of the history grows by this factor until it is enough. */
const GROWTH_FACTOR = 6;

/** The failure that a short part of `history` brings about. Nothing where not even all of it does. */
export async function shrinkHistory(history: readonly Request[], budget: Budget, replay: Replay): Judgement {
  let requests = history.slice(-1);
  let failure = await replay(requests);
  while (!failure && requests.length < history.length) {
    requests = budget.isLeft() ? history.slice(-GROWTH_FACTOR * requests.length) : [...history];
    failure = await replay(requests);
  }
  if (!failure) return undefined;

  // Drops ever shorter stretches of them.
  let tries = 0;
  for (let chunk = requests.length >> 1; chunk > 0; chunk >>= 1) {
    for (let at = 0; at < requests.length && chunk < requests.length; ) {
      if (tries++ === MAX_TRIES || !budget.isLeft()) return failure;
      const shorter = requests.toSpliced(at, chunk);
      const again = await replay(shorter);
      if (again) [requests, failure] = [shorter, again];
      else at += chunk;
    }
  }
  return failure;
}
