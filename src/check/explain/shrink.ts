// Shrinks a failing request: shortens it and rounds its numbers, for as long as it still shows the same fault.
import { type Move, RUN_MOVES, SAMPLE_MOVES, SEEDED_MOVES, simplerBy } from "../../laws/simpler.ts";
import { costOf, cutTo, type Request } from "../../port/request.ts";
import { locateFault } from "./locate.ts";
import { isolatePart } from "./parts.ts";
import { type Budget, type Prober, requestKey } from "./prober.ts";
import { retest, testsProperty, type Witness, withNote } from "./witness.ts";

/**
 * The total size, in messages, of the candidates that are sent together under --batch, where each round of requests
 * starts a process.
 */
const MAX_ROUND_COST = 60_000;
const CUT_SHORT_NOTE = "The port is slow to answer or to start, so shrinking was cut short.";

function movesFor({ name }: Request): Move<Request>[] {
  const moves: unknown = name === "simulate" ? RUN_MOVES : name === "random" ? SEEDED_MOVES : SAMPLE_MOVES;
  return moves as Move<Request>[];
}

/** Returns the candidates for one step of shrinking, the biggest simplification first. */
function listSimplerRequests(witness: Witness): Request[] {
  const { request, failure } = witness;
  const firstBad = failure.index ?? Infinity;
  const cut = "count" in request && firstBad + 1 < request.count ? [cutTo(request, firstBad + 1)] : [];
  // Disable the parts after the faulty one, for example by setting the loss rate to 0. Do not do so for a broken law or
  // a missing guard (a default for an out-of-range input), which may show only with those parts.
  const part = witness.cause || testsProperty(witness) ? undefined : witness.part;
  return [...cut, ...simplerBy(movesFor(request), request)].map((simpler) => isolatePart(part, simpler));
}

/** Returns the witness moved to `request`, if that fails in the same way and is traced to the same part and cause. */
async function reproduceFault(prober: Prober, witness: Witness, request: Request): Promise<Witness | undefined> {
  const other = await locateFault(prober, await retest(witness, prober.askCached, request));
  return other && other.part === witness.part && other.cause === witness.cause ? other : undefined;
}

/**
 * Returns the witness on the first candidate that shows the same fault, or undefined if none does within the budget.
 * Adds the candidates up to that one to `tried`.
 */
async function shrinkOnce(
  prober: Prober,
  witness: Witness,
  budget: Budget,
  tried: Set<string>,
): Promise<Witness | undefined> {
  const untried = listSimplerRequests(witness).filter((one) => !tried.has(requestKey(one)) && prober.mayAsk(one));
  // Candidates for a crash are sent one at a time, since each that crashes costs more restarts.
  const roundCost = prober.session.port.isBatch && witness.failure.errorKind !== "crash" ? MAX_ROUND_COST : 0;
  while (untried.length > 0 && budget.hasRemaining()) {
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
  // Do not shrink a failure that depends on the port's state, since each try changes that state. Nor a "first messages"
  // case, which is a statistic over many seeds, and has no single request to shrink.
  if (start.failure.isStateBug || start.origin.testCase.kind === "first messages") return start;
  const budget = prober.startBudget(start.failure);
  const tried = new Set<string>();
  for (let best = start; ; ) {
    tried.add(requestKey(best.request));
    const simpler = await shrinkOnce(prober, best, budget, tried);
    if (!simpler) return budget.isLate() ? withNote(best, CUT_SHORT_NOTE) : best;
    best = simpler;
  }
}
