// Finds the cause of a failure. It tries three things in turn: the known mistakes that can be simulated, those that an
// experiment can prove, and sentences that describe the port's answers.

import type { ModelCause } from "../causes/cause.ts";
import { FITTED, FIXED, TELLING_RUN } from "../causes/descriptions.ts";
import { DRAWS, HARMLESS } from "../causes/draws.ts";
import { EXPERIMENTS } from "../causes/experiments.ts";
import { OF_STATISTICS } from "../causes/statistics.ts";
import { TIMING } from "../causes/timing.ts";
import { unlessTrouble } from "../judge/failure.ts";
import { predict } from "../judge/predict.ts";
import type { PartId } from "../report.ts";
import { knownSources } from "./draws.ts";
import type { Lab } from "./lab.ts";
import { locate } from "./locate.ts";
import { type Model, predicting, standardOf, type Test, withGuess } from "./model.ts";
import { isolate } from "./parts.ts";
import { type Proof, prove } from "./prove.ts";
import { shrink } from "./shrink.ts";
import { testsProperty, type Witness } from "./witness.ts";

/** Gives the causes to try, for a fault in this part. */
type Candidates = (model: Model, part: PartId) => readonly ModelCause[] | Promise<readonly ModelCause[]>;

/**
 * The witness's model, once for each source of draws that the port may have. A fault can mislead the checks about which
 * it has.
 */
function modelsFor({ request, failure, model }: Witness): Model[] {
  if (request.name !== "simulate") return [model];
  // The causes of `equivalent`, such as `seed-32-bits`, are slips in a port of Go's generator.
  if (failure.verdict === "equivalent") return [{ ...model, source: "go" }];
  const hidden = model.source === "go" ? [] : knownSources(model);
  return [...new Set([...hidden, model.source])].map((source) => ({ ...model, source }));
}

/** A broken law is hard to read. Once its cause is known, this finds a short run with a single wrong delay to show. */
async function asSingleAnswer(lab: Lab, witness: Witness, model: Model, { guess, shownBy }: Proof): Promise<Witness> {
  if (!testsProperty(witness) && witness.failure.expected) return witness;
  const test: Test = async (ask, request) => {
    const [without, withIt] = await Promise.all(
      [model, withGuess(model, guess)].map((one) => predicting(one)(ask, request)),
    );
    return withIt ? undefined : without;
  };
  const [request] = shownBy;
  const failure = await test(lab.recall, request);
  const origin = { ...witness.origin, testCase: { kind: "compare", request } } as const;
  const located = await locate(lab, failure && { ...witness, origin, test, request, failure });
  return located ? shrink(lab, located) : witness;
}

async function byPrediction(
  lab: Lab,
  witnesses: readonly Witness[],
  candidates: Candidates,
): Promise<Witness | undefined> {
  const [witness] = witnesses;
  const { part, request, failure } = witness;
  if (!part || request.name === "random" || failure.verdict === "close") return undefined;
  for (const model of modelsFor(witness)) {
    const proof = await prove(lab, await candidates(model, part), model, witnesses);
    if (!proof) continue;
    const { cause } = proof.guess;
    const shown = await asSingleAnswer(lab, witness, model, proof);
    // Later searches allow for this cause, if it has an id. They cannot where the port's draws are unknown, since its
    // runs are then judged by the laws alone.
    const joinsModel = cause.id !== undefined && (model.source !== "unknown" || request.name !== "simulate");
    return {
      ...shown,
      failure: { ...shown.failure, part: cause.part ?? shown.failure.part },
      part: cause.part ?? shown.part,
      cause,
      guess: joinsModel ? proof.guess : undefined,
    };
  }
  return undefined;
}

async function byExperiment(lab: Lab, witness: Witness): Promise<Witness | undefined> {
  const { part, request, failure, model } = witness;
  const place = failure.isOfState && !("samples" in request) ? "state" : part;
  for (const cause of EXPERIMENTS) {
    if (failure.verdict !== (cause.isOfRounding ? "close" : "wrong") || !cause.triedFor.some((one) => one === place))
      continue;
    if (model.guesses.some((guess) => guess.cause.id === cause.id)) continue;
    const proof = await unlessTrouble(cause.proves(lab, failure));
    if (!proof) continue;
    const shown = proof === true ? failure : proof;
    const guess = cause.variant && { cause, variant: cause.variant, source: model.source };
    return { ...witness, failure: shown, cause, guess, part: cause.isOfNoPart ? undefined : (cause.part ?? part) };
  }
  return undefined;
}

/** The sentences that may describe a fault in this part. Their numbers are worked out from one delay of the port. */
async function fittedDescriptions(lab: Lab, model: Model, part: PartId): Promise<ModelCause[]> {
  const fitTo = FITTED[part];
  if (!fitTo) return FIXED[part]?.() ?? [];
  const run = isolate(part, TELLING_RUN);
  const source = model.source === "unknown" ? "go" : model.source;
  const [delays, prediction] =
    (await unlessTrouble(Promise.all([lab.recall(run), predict(lab.recall, run, source, standardOf(model))]))) ?? [];
  if (!delays || !prediction) return [];
  const { retries, jitters } = prediction.trace;
  const firstLost = retries.findIndex((losses) => losses > 0);
  const i = Math.max(firstLost, 0);
  return fitTo({ run, delay: delays[i], losses: retries[i], draw: jitters[i] });
}

export async function withCause(lab: Lab, witness: Witness, others: readonly Witness[]): Promise<Witness> {
  const { request, failure } = witness;
  if (witness.cause || failure.cause || failure.trouble) return witness;
  const witnesses = [witness, ...others];
  if (failure.verdict === "equivalent") return (await byPrediction(lab, witnesses, () => HARMLESS)) ?? witness;
  const catalogue = "samples" in request ? OF_STATISTICS : [...DRAWS, ...TIMING];
  return (
    (await byPrediction(lab, witnesses, () => catalogue)) ??
    (await byExperiment(lab, witness)) ??
    (await byPrediction(lab, witnesses, (model, part) => fittedDescriptions(lab, model, part))) ??
    witness
  );
}
