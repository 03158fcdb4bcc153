// Names the cause of a failure. It tries three things in turn: known mistakes that can be simulated, known mistakes
// that an experiment can prove, and formulas fitted to the port's answers. A `Witness` is the failing request, with the
// part of the port that it was traced to. Its `model` is the reference with the causes named so far built in.

import type { ModelCause } from "../causes/cause.ts";
import { FITTED_DESCRIPTIONS, FITTING_RUN, FIXED_DESCRIPTIONS } from "../causes/descriptions.ts";
import { EQUIVALENT_CAUSES, WRONG_DRAW_CAUSES } from "../causes/draws.ts";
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

/** Returns the causes to try for a fault in `part`. */
type CauseLister = (model: Model, part: PartId) => readonly ModelCause[] | Promise<readonly ModelCause[]>;

/**
 * Returns the witness's model once for each source of random draws that the port may use. There can be several, because
 * a bug can make the checks misidentify the source.
 */
function modelsToTry({ request, failure, model }: Witness): Model[] {
  if (request.name !== "simulate") return [model];
  // The causes of `equivalent`, such as `seed-32-bits`, are all small mistakes in the use of Go's generator.
  if (failure.verdict === "equivalent") return [{ ...model, source: "go" }];
  const overlooked = model.source === "go" ? [] : knownSources(model);
  return [...new Set([...overlooked, model.source])].map((source) => ({ ...model, source }));
}

/**
 * Call once the cause is proved. If the witness has no expected value to show (it broke a law, say), this returns a new
 * witness on a short request with one wrong number, which is easier to read. If none is found, it returns the old one.
 */
async function showWrongValue(prober: Prober, witness: Witness, model: Model, proof: Proof): Promise<Witness> {
  if (!testsProperty(witness) && witness.failure.kind === "mismatch") return witness;
  const tests = [model, withGuess(model, proof.guess)].map(makePredictionTest);
  const test: Test = async (ask, request) => {
    const [without, withIt] = await Promise.all(tests.map((one) => one(ask, request)));
    return withIt ? undefined : without;
  };
  const [request] = proof.shownBy;
  const failure = await test(prober.askCached, request);
  const origin = { ...witness.origin, testCase: { kind: "compare", request } } as const;
  const located = await locateFault(prober, failure && { ...witness, origin, test, request, failure });
  return located ? shrinkWitness(prober, located) : witness;
}

/** Returns the first witness with its cause, if simulating one of the listed causes predicts the port's answers. */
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
    // Setting `guess` builds the cause into the model for later searches. That needs a cause with an id. For a run it
    // also needs known draws, since without them no delay can be predicted.
    const joinsModel = cause.id !== undefined && (model.source !== "unknown" || request.name !== "simulate");
    const located = { ...shown.failure, part: cause.part ?? shown.failure.part };
    return { ...shown, failure: located, part: cause.part ?? shown.part, cause, guess: joinsModel ? guess : undefined };
  }
  return undefined;
}

/** Returns the witness with the first of `EXPERIMENT_CAUSES` that its experiment proves, or undefined. */
async function nameByExperiment(prober: Prober, witness: Witness): Promise<Witness | undefined> {
  const { part, request, failure, model } = witness;
  const place = failure.isStateBug && !("samples" in request) ? "state" : part;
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

/**
 * Returns formulas that may describe a fault in `part`, such as "A loss adds 0.5 × rtoFactor × RTT". For a part of a
 * run, their coefficients are solved from one of the port's delays.
 */
async function listDescriptions(prober: Prober, model: Model, part: PartId): Promise<ModelCause[]> {
  const fitTo = FITTED_DESCRIPTIONS[part];
  if (!fitTo) return FIXED_DESCRIPTIONS[part]?.() ?? [];
  const run = isolatePart(part, FITTING_RUN);
  const source = model.source === "unknown" ? "go" : model.source;
  const pending = Promise.all([prober.askCached(run), predict(prober.askCached, run, source, contextFor(model))]);
  const [delays, prediction] = (await ignorePortError(pending)) ?? [];
  if (!delays || !prediction) return [];
  const { retries, jitters } = prediction.trace;
  const firstLost = retries.findIndex((losses) => losses > 0);
  const i = Math.max(firstLost, 0);
  return fitTo({ run, delay: delays[i], losses: retries[i], draw: jitters[i] });
}

/** Returns the witness with `cause` set, or unchanged if no cause is proved. `others` fail in the same part. */
export async function nameCause(prober: Prober, witness: Witness, others: readonly Witness[]): Promise<Witness> {
  const { request, failure } = witness;
  if (witness.cause || failure.cause || failure.kind === "error") return witness;
  const witnesses = [witness, ...others];
  if (failure.verdict === "equivalent")
    return (await nameByModel(prober, witnesses, () => EQUIVALENT_CAUSES)) ?? witness;
  const catalogue = "samples" in request ? STATISTIC_CAUSES : [...WRONG_DRAW_CAUSES, ...TIMING_CAUSES];
  return (
    (await nameByModel(prober, witnesses, () => catalogue)) ??
    (await nameByExperiment(prober, witness)) ??
    (await nameByModel(prober, witnesses, (model, part) => listDescriptions(prober, model, part))) ??
    witness
  );
}
