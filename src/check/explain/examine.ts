// From one witness to its finding: shrink, confirm, name.
import type { Request, SimulateRequest } from "../../port/request.ts";
import { MODEL_CAUSES } from "../causes/catalogue.ts";
import type { Cause, GuardCause } from "../causes/cause.ts";
import { HARMLESS } from "../causes/draws.ts";
import { EXPERIMENTS } from "../causes/experiments.ts";
import { deciding, unlessTrouble } from "../judge/failure.ts";
import { confirm } from "./confirm.ts";
import { asFound, guardsOn, isCuredBy } from "./find.ts";
import { comparisonWith, getsAnswer, type Model, misprediction } from "./model.ts";
import { type Guess, knownSources, type Proof, prove } from "./name.ts";
import { type Boundary, findBoundary, findSeedBoundary, sidesBy } from "./nearest.ts";
import { PART } from "./parts.ts";
import type { Retester } from "./retester.ts";
import { Search } from "./search.ts";
import { type Retest, shrink } from "./shrink.ts";
import { isBetter, locate, retest, type Test, type Witness, waitedFor } from "./witness.ts";
import { type Examined, worded } from "./worded.ts";

/** Under --batch each round of requests costs one, and so does each crash. */
const STARTS = { shrinking: 24, nearest: 8 };
const CUT_SHORT = "The port is slow to answer or to start, so shrinking was cut short.";

const PLAIN_RUN = { lossRate: 0, rttMs: 2, rtoFactor: 2, intervalMs: 1, streams: 1 };
const PLAIN_RUNS = [
  { ...PLAIN_RUN, jitterMs: 1, count: 1 },
  { ...PLAIN_RUN, jitterMs: 0, count: 2 },
];
/** The least that shows a kept generator, kept streams, or a kept sum: on an ordinary seed, then on the witness's. */
const PLAINEST = {
  runs: [...PLAIN_RUNS.map((run) => ({ ...run, seed: 1 })), PLAIN_RUNS[0]],
  samples: [{ samples: [1, 2], p: 50 }],
};

/** With Go's draws, its one message is lost four times. */
const TELLING_RUN: SimulateRequest = {
  name: "simulate",
  ...PLAIN_RUN,
  seed: 2,
  lossRate: 0.5,
  rttMs: 10,
  jitterMs: 3,
  count: 1,
};

export class Examiner {
  readonly #retester: Retester;
  /** Whether the witnesses come from a stored report, and so have been cut down before. */
  readonly #isStored: boolean;

  constructor(retester: Retester, isStored: boolean) {
    this.#retester = retester;
    this.#isStored = isStored;
  }

  /** The finding for the first of some witnesses against one part. `guard` is the one whose lack they show. */
  async examine(witnesses: readonly Witness[], model: Model, guard?: GuardCause): Promise<Examined> {
    const [found, ...others] = witnesses;
    const { verdict, trouble } = found.failure;
    // A hang has been seen twice already, and each further try would cost the whole wait.
    if (trouble === "hang" || trouble === "skipped") return worded(this.#retester, found, model, { cause: guard });

    const search = this.#search(found, STARTS.shrinking);
    const small = await this.#shrink(found, search, guard);
    const cutShort = search.isCutShort ? [CUT_SHORT] : [];
    // Other draws and rounding are no bugs to confirm, and rounding may well differ from one time to the next.
    const { witness, standsAlone, note } =
      verdict === "wrong"
        ? await confirm([small, found, asFound(found.origin, model)], this.#retester, this.#isStored)
        : { witness: small, standsAlone: true, note: undefined };
    const notes = note ? [note] : cutShort;
    if (witness.failure.cause) return worded(this.#retester, witness, model, { notes });
    if (!standsAlone) return worded(this.#retester, witness, model, { cause: await this.#experiment(witness), notes });
    if (guard) return worded(this.#retester, witness, model, { cause: guard, notes });

    const named = await this.name([witness, ...others], model, notes);
    if (named) return named;
    const cause = await this.#experiment(witness);
    const onKnownDraws = cause ? undefined : await this.#describeOnKnownDraws(witness, model);
    if (onKnownDraws) return onKnownDraws;
    const boundary = await this.#boundary(witness, model, cause);
    const shown = { ...(boundary?.witness ?? witness), part: cause?.isOfNoPart ? undefined : witness.part };
    return worded(this.#retester, shown, model, { cause, boundary, notes });
  }

  /** The finding for a cause of the catalogue that predicts the port's answers, if one does. */
  async name(witnesses: readonly Witness[], model: Model, notes: string[] = []): Promise<Examined | undefined> {
    const [{ failure, isByLaw }] = witnesses;
    if (failure.verdict === "close" || failure.stage === "state" || failure.trouble) return undefined;
    const causes =
      failure.verdict === "equivalent" ? HARMLESS : MODEL_CAUSES["samples" in deciding(failure) ? "samples" : "runs"];
    const guesses = causes.flatMap((cause) => cause.variants.map((variant) => ({ id: cause.id, variant, cause })));
    const proof = await prove(guesses, witnesses, model, this.#retester);
    if (!proof) return undefined;
    const { cause } = proof.guess;
    const witness = isByLaw ? await this.#singleAnswerFor(proof, witnesses[0]) : witnesses[0];
    const part = cause.part ? PART[cause.part] : witness.part;
    const shown = { ...witness, part, failure: { ...witness.failure, stage: cause.stage ?? witness.failure.stage } };
    const examined = await worded(this.#retester, shown, proof.without, { cause, notes });
    // Where the draws are unknown, runs are judged by the laws, and no cause can be built into those.
    return proof.model.source === "unknown" && witness.request.name === "simulate"
      ? examined
      : { ...examined, model: proof.model };
  }

  #search({ failure }: Witness, starts: number): Search {
    return new Search(this.#retester, failure.trouble === "crash", starts);
  }

  /** Keeps a search to the witness's part, and away from guarded values other than its own. */
  #retestFor(witness: Witness, guard?: GuardCause): Retest {
    return async (request) => {
      const guards = guardsOn(request, witness.failure);
      if (guard ? !guards.includes(guard) : guards.length > 0) return undefined;
      const next = await retest(witness, this.#retester.recall, request);
      if (next && guard) return (await isCuredBy(guard, next, this.#retester.recall)) ? next : undefined;
      const isOfDelivery =
        next && witness.part && witness.part !== PART.delivery && waitedFor(next.failure) !== undefined;
      return isOfDelivery ? undefined : next;
    };
  }

  async #shrink(witness: Witness, search: Search, guard?: GuardCause): Promise<Witness> {
    const retester = this.#retester;
    const { request, failure, part, origin, isByLaw } = witness;
    const { kind } = origin.testCase;
    if (isByLaw && (kind === "first messages" || kind === "second start")) return witness;
    // Where each try costs a start, a port that is right but for its rounding or its draws is not worth any.
    if (failure.verdict !== "wrong" && retester.session.port.isBatch) return witness;
    if (failure.stage === "state") {
      // State builds up in a process that is being searched, so the plainest requests get a fresh one each.
      for (const change of PLAINEST["samples" in request ? "samples" : "runs"]) {
        const plain = await retester.afresh([], () => retest(witness, retester.ask, { ...request, ...change }));
        if (plain) return plain;
      }
      return witness;
    }
    const isLocated = part !== undefined && part !== PART.generator && !guard;
    const isolate = (one: Request): Request | undefined => (isLocated && !isByLaw ? part.isolate(one) : one);
    const small = await shrink(witness, search, this.#retestFor(witness, guard), isolate);
    // A plainer request may show the fault of an earlier part instead.
    const isSamePart = !isLocated || small === witness || (await locate(small, retester.recall))?.part === part;
    return isSamePart ? small : witness;
  }

  /** A statistic shows that something is wrong. Once the cause is known, one short run shows what. */
  async #singleAnswerFor({ without, model, shownBy }: Proof<Guess>, byLaw: Witness): Promise<Witness> {
    const test: Test = async (ask, request) => {
      const [failure, rest] = await Promise.all([without, model].map((one) => misprediction(one, ask, request)));
      return rest ? undefined : failure;
    };
    const failure = await test(this.#retester.recall, shownBy[0]);
    if (!failure) return byLaw;
    const witness = { ...byLaw, request: deciding(failure), failure, test, isByLaw: false };
    return shrink(witness, this.#search(witness, STARTS.shrinking), this.#retestFor(witness), (request) => request);
  }

  /** A fault may hide where the draws come from, and so leave no expected delay. A description that holds finds them. */
  async #describeOnKnownDraws(witness: Witness, model: Model): Promise<Examined | undefined> {
    const { part, failure } = witness;
    const request = (part === PART.jitter || part === PART.retransmission) && part.isolate(TELLING_RUN);
    if (!request || failure.expected || failure.verdict !== "wrong") return undefined;
    for (const source of knownSources(model)) {
      const onDraws = { ...model, source };
      const miss = await misprediction(onDraws, this.#retester.recall, request);
      if (miss?.verdict !== "wrong" || !miss.expected) continue;
      const plain = { ...witness, request, failure: miss, isByLaw: false };
      const examined = await worded(this.#retester, plain, onDraws, {});
      if (examined.finding.message !== miss.message) return examined;
    }
    return undefined;
  }

  async #experiment({ failure, part }: Witness): Promise<(Cause & { isOfNoPart?: boolean }) | undefined> {
    const stage = failure.stage === "state" ? "state" : part?.stage;
    if (failure.trouble || (stage === "state" && "samples" in deciding(failure))) return undefined;
    for (const experiment of EXPERIMENTS) {
      const isRelevant = experiment.verdict === failure.verdict && experiment.stages.some((one) => one === stage);
      if (isRelevant && (await unlessTrouble(experiment.proves(this.#retester, failure)))) return experiment;
    }
    return undefined;
  }

  /** The nearest request that passes: over the seeds where the draws are at fault, and else where there is no name. */
  async #boundary(witness: Witness, model: Model, cause?: Cause): Promise<Boundary | undefined> {
    const retester = this.#retester;
    const { failure, part, isByLaw, origin } = witness;
    const search = this.#search(witness, STARTS.nearest);
    const isOfState = failure.stage === "state";
    const ask = isOfState ? retester.ask : retester.recall;
    if (part === PART.generator || cause?.id === "unseeded") {
      const isBySeed = failure.verdict === "wrong" || failure.departure === "seed";
      if (!isBySeed || (isByLaw && origin.testCase.kind !== "law")) return undefined;
      const passes = async (request: Request): Promise<boolean> => isBetter(await witness.test(ask, request), failure);
      return findSeedBoundary(
        witness,
        search,
        sidesBy((request) => retest(witness, ask, request), passes),
      );
    }
    if (cause || isOfState || isByLaw || failure.verdict !== "wrong") return undefined;
    // With no expected answer, a request that passes has only kept the laws.
    if (!failure.expected && !failure.trouble) return undefined;
    const test = failure.trouble ? getsAnswer : comparisonWith(model.reference);
    const passes = async (request: Request): Promise<boolean> => {
      const result = await test(ask, request);
      // A request that is excused for its rounding, or for draws that the port has nowhere else, may be just as wrong.
      return !result || (result.verdict === "equivalent" && !result.departure);
    };
    return findBoundary(witness, ask, model.reference, search, sidesBy(this.#retestFor(witness), passes));
  }
}
