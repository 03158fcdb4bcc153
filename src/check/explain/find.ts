// Picks the failed cases of one function that best show its next fault. Such a case is called a witness.
import { costOf, sizeOf } from "../../port/request.ts";
import { type FailedCase, requestsBefore } from "../checks/failure-log.ts";
import { costOfCase } from "../judge/case.ts";
import { PART_IDS } from "../report.ts";
import { locate } from "./locate.ts";
import { isPlain, type Model } from "./model.ts";
import type { Prober } from "./prober.ts";
import { isOpen } from "./reach.ts";
import { guardOn, KINDS, kindOf, retest, testsProperty, toWitness, type Witness } from "./witness.ts";

/**
 * To find the part that a witness points to takes further requests. So that is done only for a sample: this many from
 * each check, up to this cost in messages.
 */
const SAMPLE = { fromEach: 5, cost: 80_000 };
/** Above the number of any message, so that a law sorts behind every comparison. */
const FAR = 1e9;
/** A law may send many requests. Only this many of the last are compared with the reference. */
const REQUESTS_OF_A_LAW = 4;

/** How far a reader must look to see the fault. Laws and `random` come last, since a run's wrong delay says more. */
function distanceOf(witness: Witness): number {
  const { request, failure, origin } = witness;
  if (testsProperty(witness) || request.name === "random") return FAR + costOfCase(origin.testCase);
  return request.name === "simulate" ? Math.min(failure.index ?? Infinity, request.count) : sizeOf(request);
}

function plainestFirst(a: Witness, b: Witness): number {
  return distanceOf(a) - distanceOf(b) || costOf(a.request) - costOf(b.request);
}

/** Takes witnesses round-robin, for variety: the plainest of each check, then the second plainest of each, and so on. */
function sample(pool: readonly Witness[]): Witness[] {
  const taken = new Map<string, number>();
  const rounds: Witness[][] = Array.from({ length: SAMPLE.fromEach }, () => []);
  for (const witness of pool.toSorted(plainestFirst)) {
    const { kind, errorKind, departure } = witness.failure;
    const group = [errorKind ?? witness.origin.check, departure, guardOn(witness)?.id].join();
    const round = taken.get(group) ?? 0;
    // A request that crashes the port costs a restart, so only one witness is taken for each kind of error.
    if (round < (kind === "error" ? 1 : SAMPLE.fromEach)) rounds[round].push(witness);
    taken.set(group, round + 1);
  }
  const chosen: Witness[] = [];
  let cost = 0;
  for (const witness of rounds.flat()) {
    if (chosen.length > 0 && cost + costOf(witness.request) > SAMPLE.cost) continue;
    chosen.push(witness);
    cost += costOf(witness.request);
  }
  return chosen;
}

/** The requests of a broken law, each as a comparison that may or may not fail. */
function comparisonsIn({ origin, failure: { requests }, model }: Witness): Witness[] {
  const all = [...requestsBefore(origin), ...requests];
  return requests.slice(-REQUESTS_OF_A_LAW).map((request) => {
    const history = { requests: all, end: all.lastIndexOf(request) };
    return { ...toWitness({ ...origin, testCase: { kind: "compare", request }, history }, model), request };
  });
}

/** Judges the case again, allowing for the causes named so far. Gives nothing if it no longer fails as badly. */
async function judgedAgain(prober: Prober, { origin, test, model }: Witness): Promise<Witness[]> {
  const failure = await test(prober.recall, origin.testCase.request);
  return failure?.verdict === origin.failure.verdict ? [toWitness({ ...origin, failure }, model)] : [];
}

/** The failures that the model does not account for. */
async function unexplained(prober: Prober, failed: readonly FailedCase[], model: Model): Promise<Witness[]> {
  const all = failed.map((origin) => toWitness(origin, model));
  const laws = all.filter(testsProperty);
  const comparisons = all.filter((witness) => !testsProperty(witness));
  const standsAsItIs = ({ failure }: Witness) => isPlain(model) || (failure.kind === "error" && !failure.cause);
  // A single wrong number says more than a broken law, so the laws' requests are compared too.
  const ofLaws = sample(laws.filter(({ failure }) => !failure.isOfState).flatMap(comparisonsIn));
  const doubtful = [...comparisons.filter((witness) => !standsAsItIs(witness)), ...ofLaws];
  const stillFailing = await Promise.all(doubtful.map((witness) => judgedAgain(prober, witness)));
  return [...laws.filter((witness) => !guardOn(witness)), ...comparisons.filter(standsAsItIs), ...stillFailing.flat()];
}

/**
 * Sorts by the kind of failure, then by the order of the parts, then by plainness. The kind is looked up again, since
 * locating may have changed it. The part of a broken law is only a guess, and is ignored.
 */
function earliestFirst(a: Witness, b: Witness): number {
  const kindAt = (witness: Witness): number => KINDS.indexOf(kindOf(witness));
  const partAt = (witness: Witness): number =>
    witness.part && !testsProperty(witness) ? PART_IDS.indexOf(witness.part) : -1;
  return kindAt(a) - kindAt(b) || partAt(a) - partAt(b) || plainestFirst(a, b);
}

/**
 * Goes through the kinds of failure in order, and stops at the first that has a witness of a new fault. Gives those
 * that point to the earliest part, the plainest first.
 */
export async function nextWitnesses(
  prober: Prober,
  failed: FailedCase[],
  model: Model,
  found: Witness[],
): Promise<Witness[]> {
  const pool = await unexplained(prober, failed, model);
  for (const kind of KINDS) {
    const some = sample(pool.filter((witness) => kindOf(witness) === kind && isOpen(witness, found)));
    // A broken law is judged again only once its turn has come, since that may send a long run.
    const failing = some.map((witness) => (kind === "law" ? retest(witness, prober.recall, witness.request) : witness));
    const located = await Promise.all(failing.map(async (witness) => locate(prober, await witness)));
    const open = located.filter((witness) => witness !== undefined).filter((witness) => isOpen(witness, found));
    const [first] = open.sort(earliestFirst);
    if (first) return open.filter(({ part }) => part === first.part);
  }
  return [];
}
