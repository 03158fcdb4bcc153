// For a fault that needs earlier requests: finds few that are enough.
import { PortError } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import { unlessTrouble } from "../judge/flaw.ts";
import type { Session } from "../session.ts";

/** Sends requests to a fresh process for their effect alone. */
export async function replay(session: Session, requests: readonly Request[]): Promise<void> {
  await session.fresh();
  await Promise.all(requests.map((request) => unlessTrouble(session.ask(request))));
}

/** A short part of `history` that `shows`, or nothing where not even all of it does. Each try costs a process. */
export async function fewest(
  session: Session,
  history: readonly Request[],
  shows: (requests: Request[]) => Promise<boolean>,
): Promise<Request[] | undefined> {
  let best = history.slice(-1);
  while (!(await shows(best))) {
    if (best.length === history.length) return undefined;
    best = session.canRestart ? history.slice(-4 * best.length) : [...history];
  }
  // Drops ever smaller runs of requests. Where only their number counts, that stops paying, so the tries are limited.
  let tries = 30;
  for (let step = Math.ceil(best.length / 2); step >= 1 && best.length > 1; step = step > 1 ? Math.ceil(step / 2) : 0) {
    for (let at = 0; at < best.length && best.length > step && tries-- > 0 && session.canRestart; ) {
      const shorter = best.toSpliced(at, step);
      if (await shows(shorter)) best = shorter;
      else at += step;
    }
  }
  return best;
}

/** The requests that get a surplus answer. It cannot be pinned on one as it comes, since requests are sent ahead. */
export async function surplusRequests(session: Session): Promise<Request[]> {
  const shows = async (requests: Request[]): Promise<boolean> => {
    try {
      await replay(session, requests);
      await session.end();
      return false;
    } catch (error) {
      if (!(error instanceof PortError)) throw error;
      await session.abandon();
      return error.trouble === "surplus";
    }
  };
  const history = session.log;
  await session.abandon();
  return history.length === 0 || (await shows([])) ? [] : ((await fewest(session, history, shows)) ?? history);
}
