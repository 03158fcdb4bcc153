// Makes a failing request as small and round as its fault allows.
import { type Move, RUN_MOVES, SAMPLE_MOVES, SEEDED_MOVES, simplerBy } from "../../laws/simpler.ts";
import { costOf, cutTo, type Request } from "../../port/request.ts";
import { locateFault } from "./locate.ts";
import { isolatePart } from "./parts.ts";
import { type Budget, type Prober, requestKey } from "./prober.ts";
import { retest, testsProperty, type Witness, withNote } from "./witness.ts";

/**
 * Under --batch each round costs a start. So simpler requests are tried many at a time, up to this cost in messages.
 */
const MAX_ROUND_COST = 60_000;
const CUT_SHORT_NOTE = "The port is slow to answer or to start, so shrinking was cut short.";

function movesFor({ name }: Request): Move<Request>[] {
  const moves: unknown = name === "simulate" ? RUN_MOVES : name === "random" ? SEEDED_MOVES : SAMPLE_MOVES;
  return moves as Move<Request>[];
}

/** The requests to try, the boldest first. */
function listSimplerRequests(witness: Witness): Request[] {
  const { request, failure } = witness;
  const firstBad = failure.index ?? Infinity;
  const cut = "count" in request && firstBad + 1 < request.count ? [cutTo(request, firstBad + 1)] : [];
  // The later parts stay switched off, unless this is a missing guard or a broken law, which may need them in order to
  // show.
  const part = witness.cause || testsProperty(witness) ? undefined : witness.part;
  return [...cut, ...simplerBy(movesFor(request), request)].map((simpler) => isolatePart(part, simpler));
}

/** The witness on another request, where that shows the same fault: it fails alike, and is traced to the same part. */
async function reproduceFault(prober: Prober, witness: Witness, request: Request): Promise<Witness | undefined> {
  const other = await locateFault(prober, await retest(witness, prober.recall, request));
  return other && other.part === witness.part && other.cause === witness.cause ? other : undefined;
}

/** The first simpler request that shows the same fault. It and those before it are added to `tried`. */
async function shrinkOnce(
  prober: Prober,
  witness: Witness,
  budget: Budget,
  tried: Set<string>,
): Promise<Witness | undefined> {
  const untried = listSimplerRequests(witness).filter((one) => !tried.has(requestKey(one)) && prober.mayAsk(one));
  // Each crash would cost starts of its own.
  const roundCost = prober.session.port.isBatch && witness.failure.errorKind !== "crash" ? MAX_ROUND_COST : 0;
  while (untried.length > 0 && budget.isLeft()) {
    const round = untried.splice(0, Math.max(Math.floor(roundCost / costOf(untried[0])), 1));
    const results = await Promise.all(round.map((request) => reproduceFault(prober, witness, request)));
    for (const [i, result] of results.entries()) {
      tried.add(requestKey(round[i]));
      if (result) return result;
    }
  }
  return undefined;
}

export async function shrinkWitness(prober: Prober, start: Witness): Promise<Witness> {
  // Each try would change the state of the port. And a test over many seeds has no single request to shrink.
  if (start.failure.isOfState || start.origin.testCase.kind === "first messages") return start;
  const budget = prober.startBudget(start.failure);
  const tried = new Set<string>();
  for (let best = start; ; ) {
    tried.add(requestKey(best.request));
    const simpler = await shrinkOnce(prober, best, budget, tried);
    if (!simpler) return budget.isLate() ? withNote(best, CUT_SHORT_NOTE) : best;
    best = simpler;
  }
}
