// Chooses which failed cases of one function to explain next.
// - A witness (witness.ts) is a failed case, with what is known about it.
// - The model is the reference simulator, altered to have each bug already diagnosed, so that only new bugs show.
// - A part is one stage of a port, such as "jitter" (`PART_IDS`).
import { costOf, sizeOf } from "../../port/request.ts";
import { type FailedCase, requestsBefore } from "../checks/failure-log.ts";
import { costOfCase } from "../judge/case.ts";
import { PART_IDS } from "../report.ts";
import { isOpen } from "./fault-effects.ts";
import { locateFault } from "./locate.ts";
import { isPlainModel, type Model } from "./model.ts";
import type { Prober } from "./prober.ts";
import { CATEGORIES, categoryOf, findGuard, retest, testsProperty, toWitness, type Witness } from "./witness.ts";

/**
 * Limits on how many witnesses are passed to `locateFault`, which sends the port extra requests for each. `cost` is
 * their total size in messages.
 */
const WITNESS_LIMITS = { perGroup: 5, cost: 80_000 };
/** Larger than any message index, so that a broken law sorts after every wrong value. */
const LAW_SORT_OFFSET = 1e9;
/** How many of a broken law's requests are compared with the reference, counting from its last. */
const MAX_LAW_REQUESTS = 4;

/**
 * Returns a sort key: how many messages or samples the user must read to see the fault. Laws and `random` requests sort
 * last, since one wrong delay is easier to understand.
 */
function distanceToFault(witness: Witness): number {
  const { request, failure, origin } = witness;
  if (testsProperty(witness) || request.name === "random") return LAW_SORT_OFFSET + costOfCase(origin.testCase);
  return request.name === "simulate" ? Math.min(failure.index ?? Infinity, request.count) : sizeOf(request);
}

function plainestFirst(a: Witness, b: Witness): number {
  return distanceToFault(a) - distanceToFault(b) || costOf(a.request) - costOf(b.request);
}

/**
 * Picks witnesses within `WITNESS_LIMITS`. They are grouped by check (or kind of error), departure and guard. For
 * variety it goes round-robin: the simplest of each group, then the second simplest of each, and so on.
 */
function sampleWitnesses(pool: readonly Witness[]): Witness[] {
  const taken = new Map<string, number>();
  const rounds: Witness[][] = Array.from({ length: WITNESS_LIMITS.perGroup }, () => []);
  for (const witness of pool.toSorted(plainestFirst)) {
    const { kind, errorKind, departure } = witness.failure;
    const group = [errorKind ?? witness.origin.check, departure, findGuard(witness)?.id].join();
    const round = taken.get(group) ?? 0;
    // A request that crashes the port costs a restart, so only one witness is taken for each kind of error.
    if (round < (kind === "error" ? 1 : WITNESS_LIMITS.perGroup)) rounds[round].push(witness);
    taken.set(group, round + 1);
  }
  const chosen: Witness[] = [];
  let cost = 0;
  for (const witness of rounds.flat()) {
    if (chosen.length > 0 && cost + costOf(witness.request) > WITNESS_LIMITS.cost) continue;
    chosen.push(witness);
    cost += costOf(witness.request);
  }
  return chosen;
}

/**
 * Testing a law may send several requests. This makes each of the last few a witness of its own, to be compared with
 * the reference. The comparisons are not run yet.
 */
function splitIntoComparisons({ origin, failure: { requests }, model }: Witness): Witness[] {
  const all = [...requestsBefore(origin), ...requests];
  return requests.slice(-MAX_LAW_REQUESTS).map((request) => {
    const history = { requests: all, end: all.lastIndexOf(request) };
    return { ...toWitness({ ...origin, testCase: { kind: "compare", request }, history }, model), request };
  });
}

/** Retests the witness under its model. Returns it with the new failure, or an empty list if its verdict changed. */
async function judgeAgain(prober: Prober, { origin, test, model }: Witness): Promise<Witness[]> {
  const failure = await test(prober.askCached, origin.testCase.request);
  return failure?.verdict === origin.failure.verdict ? [toWitness({ ...origin, failure }, model)] : [];
}

/** Returns witnesses for the failures that the model does not predict. Broken laws are passed on without a retest. */
async function findUnexplained(prober: Prober, failed: readonly FailedCase[], model: Model): Promise<Witness[]> {
  const all = failed.map((origin) => toWitness(origin, model));
  const laws = all.filter(testsProperty);
  const comparisons = all.filter((witness) => !testsProperty(witness));
  const isUpToDate = ({ failure }: Witness) => isPlainModel(model) || (failure.kind === "error" && !failure.cause);
  // A single wrong number says more than a broken law, so the laws' requests are compared too.
  const fromLaws = sampleWitnesses(laws.filter(({ failure }) => !failure.isStateBug).flatMap(splitIntoComparisons));
  const outdated = [...comparisons.filter((witness) => !isUpToDate(witness)), ...fromLaws];
  const stillFailing = await Promise.all(outdated.map((witness) => judgeAgain(prober, witness)));
  return [...laws.filter((witness) => !findGuard(witness)), ...comparisons.filter(isUpToDate), ...stillFailing.flat()];
}

/**
 * Sorts by category (see `CATEGORIES`), then by part, then by `plainestFirst`. The category is computed again because
 * `locateFault` may have moved a witness to another request. A broken law's part is only a guess, so it is ignored.
 */
function earliestFirst(a: Witness, b: Witness): number {
  const categoryAt = (witness: Witness): number => CATEGORIES.indexOf(categoryOf(witness));
  const partAt = (witness: Witness): number =>
    witness.part && !testsProperty(witness) ? PART_IDS.indexOf(witness.part) : -1;
  return categoryAt(a) - categoryAt(b) || partAt(a) - partAt(b) || plainestFirst(a, b);
}

/**
 * Returns witnesses of the next fault that is not yet in `found`, or an empty list if there is none. It takes the first
 * of `CATEGORIES` that has any. All the returned witnesses blame the earliest faulty part. The simplest comes first.
 */
export async function findNextWitnesses(
  prober: Prober,
  failed: FailedCase[],
  model: Model,
  found: Witness[],
): Promise<Witness[]> {
  const pool = await findUnexplained(prober, failed, model);
  for (const category of CATEGORIES) {
    const pending = pool.filter((witness) => categoryOf(witness) === category && isOpen(witness, found));
    // A broken law is retested under the model only now, when it is needed, since that may send a long run.
    const refresh = async (one: Witness) => (category === "law" ? retest(one, prober.askCached, one.request) : one);
    const failing = sampleWitnesses(pending).map(refresh);
    const located = await Promise.all(failing.map(async (witness) => locateFault(prober, await witness)));
    const open = located.filter((witness) => witness !== undefined).filter((witness) => isOpen(witness, found));
    const [first] = open.sort(earliestFirst);
    if (first) return open.filter(({ part }) => part === first.part);
  }
  return [];
}
