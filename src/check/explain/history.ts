// For a fault that needs earlier requests: finds few that are enough.
import type { Request } from "../../port/request.ts";

/** Each try costs a process. */
const MOST_TRIES = 20;

/** A short part of `history` that `shows`, or nothing where not even all of it does. */
export async function fewest(
  history: readonly Request[],
  shows: (requests: Request[]) => Promise<boolean>,
  mayGoOn: () => boolean,
): Promise<Request[] | undefined> {
  let best = history.slice(-1);
  while (!(await shows(best))) {
    if (best.length === history.length) return undefined;
    best = mayGoOn() ? history.slice(-6 * best.length) : [...history];
  }
  // Drops ever smaller runs of requests. Where only their number counts, that soon stops paying.
  let tries = 0;
  for (let step = Math.ceil(best.length / 2); step >= 1 && best.length > 1; step = step > 1 ? Math.ceil(step / 2) : 0) {
    for (let at = 0; at < best.length && best.length > step && tries++ < MOST_TRIES && mayGoOn(); ) {
      const shorter = best.toSpliced(at, step);
      if (await shows(shorter)) best = shorter;
      else at += step;
    }
  }
  return best;
}
