// Makes a failing request as small and round as its fault allows.
import { type Move, RUN_MOVES, SAMPLE_MOVES, SEEDED_MOVES } from "../../laws/simpler.ts";
import { cutTo, type Request, sizeOf } from "../../port/request.ts";
import type { Search } from "./search.ts";
import type { Witness } from "./witness.ts";

/** Gives the witness for another request, where that shows the same fault. */
export type Retest = (request: Request) => Promise<Witness | undefined>;

function movesFor({ name }: Request): Move<Request>[] {
  const moves: unknown = name === "simulate" ? RUN_MOVES : name === "random" ? SEEDED_MOVES : SAMPLE_MOVES;
  return moves as Move<Request>[];
}

/** Takes the first simpler request that still fails, until there is none. `isolate` gives a request's form to try. */
export async function shrink(
  start: Witness,
  search: Search,
  retest: Retest,
  isolate: (request: Request) => Request | undefined,
): Promise<Witness> {
  const moves = movesFor(start.request);
  let best = start;
  // The move that worked last is tried first.
  for (let first = 0; ; ) {
    const { request, failure } = best;
    const length = "samples" in request ? Infinity : (failure.index ?? Infinity) + 1;
    const moveOf = new Map<Request | undefined, number>();
    if (length < sizeOf(request)) moveOf.set(isolate(cutTo(request, length)), first);
    for (const step of moves.keys()) {
      const move = (first + step) % moves.length;
      for (const change of moves[move](request)) moveOf.set(isolate({ ...request, ...change } as Request), move);
    }
    const found = await search.first(
      [...moveOf.keys()].filter((one) => one !== undefined),
      retest,
      request,
    );
    if (!found) return best;
    [best, first] = [found.result, moveOf.get(found.request) ?? 0];
  }
}
