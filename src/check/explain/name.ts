// A guess at what a port does counts only where it predicts the failing answer, and further ones that tell it from
// the model. A single answer that it gets wrong rules it out.
import { EDGE_SEEDS, runs, samplings } from "../../laws/arbitraries.ts";
import { likelyEnd } from "../../laws/range.ts";
import { costOf, type Request, type SimulateRequest, sizeOf } from "../../port/request.ts";
import { GUARDS } from "../causes/guards.ts";
import { ORDINARY, valuesOf } from "../checks/cases/generated.ts";
import { typical } from "../checks/cases/run-edges.ts";
import { combinedSamples } from "../checks/cases/sample-classes.ts";
import { deciding } from "../judge/failure.ts";
import type { Source } from "../judge/profile.ts";
import type { Variant } from "../judge/variant.ts";
import { type Model, misprediction } from "./model.ts";
import { PART, type Part } from "./parts.ts";
import type { Retester } from "./retester.ts";
import { type Witness, waitedFor } from "./witness.ts";

export interface Guess {
  /** Guesses with one id are forms of one explanation. */
  readonly id: string;
  readonly variant: Variant;
}

export interface Proof<G extends Guess> {
  readonly guess: G;
  /** The model before the guess, on the draws that the guess needs; and that model with the guess built in. */
  readonly without: Model;
  readonly model: Model;
  /** The requests that only the guess predicts. */
  readonly shownBy: Request[];
}

const CONFIRMATIONS = 3;
const MODERATE = { ...ORDINARY, exponents: [-2, 3] } as const;
const GENERATED = 40;
const MOST_OTHER_WITNESSES = 24;
/** No cause in the catalogue needs a larger request than this. A retry limit shows first at nearly certain loss. */
const MOST_COST = { witness: 50_000, panel: 10_000 };

function firstOf<T>(values: Iterator<T>): T[] {
  return Array.from({ length: GENERATED }, () => values.next().value);
}

/** A statistic needs a long run to show a fault, but a cause can be told from this much of it. */
function opening(run: SimulateRequest): SimulateRequest {
  return { ...run, count: Math.min(run.count, 24, Math.ceil(12_000 * (1 - run.lossRate))) };
}

function relativesOfRun(run: SimulateRequest, part: Part): Request[] {
  const count = Math.max(Math.min(run.count, 100), Math.min(12, Math.ceil(40_000 * (1 - run.lossRate))));
  const isOrdinary = run.seed > 0 && run.seed < 2 ** 31 - 1;
  const seeds = isOrdinary ? [] : EDGE_SEEDS;
  const all: SimulateRequest[] = [
    ...typical(1, [{}, { lossRate: 0 }, { jitterMs: 0 }, { count: 1000 }, ...seeds.map((seed) => ({ seed }))]),
    ...firstOf(valuesOf(runs(MODERATE), "panel")).map((one): SimulateRequest => ({ ...one, name: "simulate" })),
    ...[11, 12, 13, 14, 15, 16, 17, 18].map((seed) => ({ ...run, seed, count, jitterMs: seed % 2 })),
  ];
  if (part === PART.delivery || part === PART.generator) return all;
  // Half of them are spread out in time as well, for a port that puts all messages on one stream.
  const apart = (one: SimulateRequest): SimulateRequest => ({ ...one, intervalMs: likelyEnd({ ...one, count: 0 }) });
  return all.flatMap((one, i) => part.isolate(i % 2 ? apart(one) : one) ?? []);
}

/** Generated requests of the part, and the witness's relatives. */
function panelFor(request: Request, part: Part): Request[] {
  if (request.name === "simulate") return relativesOfRun(request, part);
  if (request.name === "random") return [];
  // Some definitions of a rank part only once there are more than 100 samples, and not a whole number of hundreds.
  const lists = [101, 150, 500, 1237].map((n) => Array.from({ length: n }, (_, i) => (i * 77) % n));
  return [
    ...firstOf(valuesOf(samplings(MODERATE), "panel")).map((sampling) => ({ ...request, ...sampling })),
    ...lists.flatMap((samples) => [0.55, 33.3, 99.9].map((p) => ({ ...request, p, samples }))),
    // Every shape of samples, so that a guess about ties, signs or order meets requests that the witness did not suggest.
    ...[...combinedSamples({ seed: 1, depth: "quick" })].filter(
      (one) => one.name === request.name && sizeOf(one) < 1000,
    ),
  ];
}

/** A guess must hold on both sides of the loss rate. Otherwise any coarse threshold would pass for a tie. */
function bothSidesOf(request: Request): Request[] {
  if (request.name !== "simulate" || request.lossRate === 0) return [];
  return [1 - 2 ** -45, 1 + 2 ** -45].map((by) => ({ ...request, lossRate: request.lossRate * by }));
}

/** Changed inputs add up. Two changes to any other one step would override each other. */
function fitsInto({ causes }: Model, { variant }: Guess): boolean {
  return causes.every((cause) => Object.keys(variant).every((step) => step === "input" || !(step in cause.variant)));
}

async function proveOn<G extends Guess>(
  without: Model,
  guesses: readonly G[],
  [witness, ...others]: readonly Witness[],
  retester: Retester,
): Promise<Proof<G> | undefined> {
  const asked = deciding(witness.failure);
  const shown = witness.isByLaw && asked.name === "simulate" ? opening(asked) : asked;
  // The draws that are behind a statistic show in any run with loss and jitter.
  const isOfDraws = witness.isByLaw && witness.part?.of === "simulate" && witness.part !== PART.delivery;
  const part = isOfDraws ? PART.retransmission : witness.part;
  if (!part || costOf(shown) > MOST_COST.witness) return undefined;

  /** Nothing where the request tells nothing: it got no answer, or a later part has spoilt that. */
  const predicts = async (model: Model, request: Request): Promise<boolean | undefined> => {
    const miss = await misprediction(model, retester.recall, request);
    if (miss?.verdict === "unchecked" || (miss && part !== PART.delivery && waitedFor(miss) !== undefined))
      return undefined;
    return !miss;
  };
  const withGuess = (guess: G): Model => ({ ...without, causes: [...without.causes, guess] });
  const fitting = await Promise.all(guesses.map((guess) => predicts(withGuess(guess), shown)));
  const plausible = guesses.filter((_, i) => fitting[i]);
  if (plausible.length === 0) return undefined;

  const panel = [
    ...bothSidesOf(shown),
    ...others.filter((_, i) => i % Math.ceil(others.length / MOST_OTHER_WITNESSES) === 0).map(({ request }) => request),
    ...panelFor(shown, part),
    ...(witness.isByLaw ? [asked] : []),
  ].filter(
    (request) =>
      costOf(request) < MOST_COST.panel + costOf(shown) &&
      sizeOf(request) > 0 &&
      !GUARDS.some(({ covers, needsRefusal }) => !needsRefusal && covers(request)) &&
      retester.mayAsk(request),
  );
  const before = await Promise.all(panel.map((request) => predicts(without, request)));
  const prove = async (guess: G): Promise<Proof<G>[]> => {
    const shownBy: Request[] = [];
    for (const [i, request] of panel.entries()) {
      const fits = await predicts(withGuess(guess), request);
      if (fits === false) return [];
      if (fits && before[i] === false) shownBy.push(request);
    }
    return shownBy.length >= CONFIRMATIONS ? [{ guess, without, model: withGuess(guess), shownBy }] : [];
  };
  const proofs = (await Promise.all(plausible.map(prove))).flat();
  // Two explanations that these requests cannot tell apart leave both in doubt.
  return new Set(proofs.map(({ guess }) => guess.id)).size === 1 ? proofs[0] : undefined;
}

/** A fault in the draws can hide that the port has Go's generator, or follows its own `random`. */
export function knownSources({ reference }: Model): Source[] {
  return reference.profile.offersRandom ? ["go", "offered"] : ["go"];
}

/** The guess that explains the witnesses against one part, the first of which is the one to be shown. */
export async function prove<G extends Guess>(
  guesses: readonly G[],
  witnesses: readonly Witness[],
  model: Model,
  retester: Retester,
): Promise<Proof<G> | undefined> {
  const [{ request, failure }] = witnesses;
  const hidden = request.name === "simulate" && model.source !== "go" ? knownSources(model) : [];
  const sources = failure.verdict === "equivalent" ? (["go"] as const) : new Set([...hidden, model.source]);
  for (const source of sources) {
    // Jitter that is read off the port's own delays fits any guess with a wider range, so it proves none.
    const possible = guesses.filter(
      (guess) => fitsInto(model, guess) && !(source === "inferred" && guess.variant.jitter),
    );
    const proof = await proveOn({ ...model, source }, possible, witnesses, retester);
    // Only jitter shows for certain where the draws come from.
    const isOnDraws = proof?.shownBy.some((one) => one.name === "simulate" && one.jitterMs > 0);
    if (proof && (source === model.source || isOnDraws)) return proof;
  }
  return undefined;
}
