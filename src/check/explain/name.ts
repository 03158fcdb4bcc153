// Finds the cause of a failure. It tries three things in turn: the known mistakes that can be simulated, those that an
// experiment can prove, and sentences that describe the port's answers.

import type { ModelCause } from "../causes/cause.ts";
import { FITTED_DESCRIPTIONS, FITTING_RUN, FIXED_DESCRIPTIONS } from "../causes/descriptions.ts";
import { DRAW_CAUSES, EQUIVALENT_CAUSES } from "../causes/draws.ts";
import { EXPERIMENT_CAUSES } from "../causes/experiments.ts";
import { STATISTIC_CAUSES } from "../causes/statistics.ts";
import { TIMING_CAUSES } from "../causes/timing.ts";
import { ignorePortError } from "../judge/failure.ts";
import { predict } from "../judge/predict.ts";
import type { PartId } from "../report.ts";
import { knownSources } from "./draws.ts";
import { locateFault } from "./locate.ts";
import { contextFor, type Model, makePredictionTest, type Test, withGuess } from "./model.ts";
import { isolatePart } from "./parts.ts";
import type { Prober } from "./prober.ts";
import { type Proof, proveCause } from "./prove.ts";
import { shrinkWitness } from "./shrink.ts";
import { testsProperty, type Witness } from "./witness.ts";

/** Gives the causes to try, for a fault in this part. */
type CauseLister = (model: Model, part: PartId) => readonly ModelCause[] | Promise<readonly ModelCause[]>;

/**
 * The witness's model, once for each source of draws that the port may have. A fault can mislead the checks about which
 * it has.
 */
function modelsToTry({ request, failure, model }: Witness): Model[] {
  if (request.name !== "simulate") return [model];
  // The causes of `equivalent`, such as `seed-32-bits`, are slips in a port of Go's generator.
  if (failure.verdict === "equivalent") return [{ ...model, source: "go" }];
  const overlooked = model.source === "go" ? [] : knownSources(model);
  return [...new Set([...overlooked, model.source])].map((source) => ({ ...model, source }));
}

/** A broken law is hard to read. Once its cause is known, this finds a short run with a single wrong delay to show. */
async function showWrongValue(prober: Prober, witness: Witness, model: Model, proof: Proof): Promise<Witness> {
  if (!testsProperty(witness) && witness.failure.kind === "mismatch") return witness;
  const tests = [model, withGuess(model, proof.guess)].map(makePredictionTest);
  const test: Test = async (ask, request) => {
    const [without, withIt] = await Promise.all(tests.map((one) => one(ask, request)));
    return withIt ? undefined : without;
  };
  const [request] = proof.shownBy;
  const failure = await test(prober.recall, request);
  const origin = { ...witness.origin, testCase: { kind: "compare", request } } as const;
  const located = await locateFault(prober, failure && { ...witness, origin, test, request, failure });
  return located ? shrinkWitness(prober, located) : witness;
}

async function nameByModel(
  prober: Prober,
  witnesses: Witness[],
  listCauses: CauseLister,
): Promise<Witness | undefined> {
  const [witness] = witnesses;
  const { part, request, failure } = witness;
  if (!part || request.name === "random" || failure.verdict === "close") return undefined;
  for (const model of modelsToTry(witness)) {
    const proof = await proveCause(prober, await listCauses(model, part), model, witnesses);
    if (!proof) continue;
    const { guess } = proof;
    const { cause } = guess;
    const shown = await showWrongValue(prober, witness, model, proof);
    // Later searches allow for this cause, if it has an id. They cannot where the port's draws are unknown, since its
    // runs are then judged by the laws alone.
    const joinsModel = cause.id !== undefined && (model.source !== "unknown" || request.name !== "simulate");
    const located = { ...shown.failure, part: cause.part ?? shown.failure.part };
    return { ...shown, failure: located, part: cause.part ?? shown.part, cause, guess: joinsModel ? guess : undefined };
  }
  return undefined;
}

async function nameByExperiment(prober: Prober, witness: Witness): Promise<Witness | undefined> {
  const { part, request, failure, model } = witness;
  const place = failure.isOfState && !("samples" in request) ? "state" : part;
  for (const cause of EXPERIMENT_CAUSES.filter(({ triedFor }) => place && triedFor.includes(place))) {
    if (failure.verdict !== (cause.explainsRounding ? "close" : "wrong")) continue;
    if (model.guesses.some((guess) => guess.cause.id === cause.id)) continue;
    const proof = await ignorePortError(cause.proves(prober, failure));
    if (!proof) continue;
    const shown = proof === true ? failure : proof;
    const guess = cause.variant && { cause, variant: cause.variant, source: model.source };
    return { ...witness, failure: shown, cause, guess, part: cause.hasNoPart ? undefined : (cause.part ?? part) };
  }
  return undefined;
}

/** The sentences that may describe a fault in this part. Their numbers are worked out from one delay of the port. */
async function listDescriptions(prober: Prober, model: Model, part: PartId): Promise<ModelCause[]> {
  const fitTo = FITTED_DESCRIPTIONS[part];
  if (!fitTo) return FIXED_DESCRIPTIONS[part]?.() ?? [];
  const run = isolatePart(part, FITTING_RUN);
  const source = model.source === "unknown" ? "go" : model.source;
  const pending = Promise.all([prober.recall(run), predict(prober.recall, run, source, contextFor(model))]);
  const [delays, prediction] = (await ignorePortError(pending)) ?? [];
  if (!delays || !prediction) return [];
  const { retries, jitters } = prediction.trace;
  const firstLost = retries.findIndex((losses) => losses > 0);
  const i = Math.max(firstLost, 0);
  return fitTo({ run, delay: delays[i], losses: retries[i], draw: jitters[i] });
}

export async function nameCause(prober: Prober, witness: Witness, others: readonly Witness[]): Promise<Witness> {
  const { request, failure } = witness;
  if (witness.cause || failure.cause || failure.kind === "error") return witness;
  const witnesses = [witness, ...others];
  if (failure.verdict === "equivalent")
    return (await nameByModel(prober, witnesses, () => EQUIVALENT_CAUSES)) ?? witness;
  const catalogue = "samples" in request ? STATISTIC_CAUSES : [...DRAW_CAUSES, ...TIMING_CAUSES];
  return (
    (await nameByModel(prober, witnesses, () => catalogue)) ??
    (await nameByExperiment(prober, witness)) ??
    (await nameByModel(prober, witnesses, (model, part) => listDescriptions(prober, model, part))) ??
    witness
  );
}
