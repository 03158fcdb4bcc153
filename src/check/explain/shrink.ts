// Makes a failing request as small and round as its fault allows.
import { type Move, RUN_MOVES, SAMPLE_MOVES, SEEDED_MOVES, simplerBy } from "../../laws/simpler.ts";
import { costOf, cutTo, type Request } from "../../port/request.ts";
import { locate } from "./locate.ts";
import { isolatePart } from "./parts.ts";
import { type Budget, type Prober, requestKey } from "./prober.ts";
import { retest, testsProperty, type Witness, withNote } from "./witness.ts";

/**
 * Under --batch each round costs a start. So simpler requests are tried many at a time, up to this cost in messages.
 */
const COST_AHEAD = 60_000;
const CUT_SHORT = "The port is slow to answer or to start, so shrinking was cut short.";

function movesFor({ name }: Request): Move<Request>[] {
  const moves: unknown = name === "simulate" ? RUN_MOVES : name === "random" ? SEEDED_MOVES : SAMPLE_MOVES;
  return moves as Move<Request>[];
}

/** The requests to try, the boldest first. */
function simplerThan(witness: Witness): Request[] {
  const { request, failure } = witness;
  const firstBad = failure.index ?? Infinity;
  const cut = "count" in request && firstBad + 1 < request.count ? [cutTo(request, firstBad + 1)] : [];
  // The later parts stay switched off, unless this is a missing guard or a broken law, which may need them in order to
  // show.
  const part = witness.cause || testsProperty(witness) ? undefined : witness.part;
  return [...cut, ...simplerBy(movesFor(request), request)].map((simpler) => isolatePart(part, simpler));
}

/** The witness on another request, where that shows the same fault: it fails alike, and is traced to the same part. */
async function sameFaultOn(prober: Prober, witness: Witness, request: Request): Promise<Witness | undefined> {
  const other = await locate(prober, await retest(witness, prober.recall, request));
  return other && other.part === witness.part && other.cause === witness.cause ? other : undefined;
}

/** The first simpler request that shows the same fault. It and those before it are added to `tried`. */
async function firstSimpler(
  prober: Prober,
  witness: Witness,
  budget: Budget,
  tried: Set<string>,
): Promise<Witness | undefined> {
  const left = simplerThan(witness).filter((request) => !tried.has(requestKey(request)) && prober.mayAsk(request));
  // Each crash would cost starts of its own.
  const ahead = prober.session.port.isBatch && witness.failure.errorKind !== "crash" ? COST_AHEAD : 0;
  while (left.length > 0 && budget.isLeft()) {
    const round = left.splice(0, Math.max(Math.floor(ahead / costOf(left[0])), 1));
    const results = await Promise.all(round.map((request) => sameFaultOn(prober, witness, request)));
    for (const [i, result] of results.entries()) {
      tried.add(requestKey(round[i]));
      if (result) return result;
    }
  }
  return undefined;
}

export async function shrink(prober: Prober, start: Witness): Promise<Witness> {
  // Each try would change the state of the port. And a test over many seeds has no single request to shrink.
  if (start.failure.isOfState || start.origin.testCase.kind === "first messages") return start;
  const budget = prober.budgetFor(start.failure);
  const tried = new Set<string>();
  for (let best = start; ; ) {
    tried.add(requestKey(best.request));
    const simpler = await firstSimpler(prober, best, budget, tried);
    if (!simpler) return budget.isLate() ? withNote(best, CUT_SHORT) : best;
    best = simpler;
  }
}
