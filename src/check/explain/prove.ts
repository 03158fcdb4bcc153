// A guess at a cause counts only where it predicts the failing answer, and three more that the model does not. A single
// answer that it gets wrong rules it out.
import { costOf, cutTo, type Request } from "../../port/request.ts";
import type { ModelCause } from "../causes/cause.ts";
import { GUARDS } from "../causes/guards.ts";
import { deciding } from "../judge/failure.ts";
import type { PartId } from "../report.ts";
import type { Lab } from "./lab.ts";
import { type Guess, type Model, predicting, standardOf, withGuess } from "./model.ts";
import { panelFor } from "./panel.ts";
import { isolate } from "./parts.ts";
import { waitedFor } from "./symptoms.ts";
import { isByLaw, type Witness } from "./witness.ts";

export interface Proof {
  readonly guess: Guess;
  /** The requests that the guess predicts, and the model without it does not. */
  readonly shownBy: readonly Request[];
}

const CONFIRMATIONS = 3;
/** No cause in the catalogue needs a larger request than this. A retry limit shows first at nearly certain loss. */
const MOST_COST = { witness: 50_000, panel: 10_000 };

/** The request to predict, and the part for the panel to show. */
function subjectOf(witness: Witness, part: PartId): { shown: Request; part: PartId } {
  const request = deciding(witness.failure);
  if (!isByLaw(witness) || request.name !== "simulate") return { shown: request, part };
  // A test of chance needs a long run. Its cause shows at the start of that, and one in the generator in any run.
  const count = Math.min(request.count, 24, Math.ceil(12_000 * (1 - request.lossRate)));
  return { shown: isolate(part, cutTo(request, count)), part: part === "generator" ? "retransmission" : part };
}

/** Each variant of each cause that could be added to the model. */
function guessesAt(causes: readonly ModelCause[], model: Model): Guess[] {
  const { source } = model;
  // Changed inputs add up, but two changes to any other one step would override each other.
  const taken = Object.keys(standardOf(model).variant).filter((step) => step !== "input");
  // Jitter that is read off the port's own delays fits any guess with a wider range, so it proves none.
  if (source === "inferred") taken.push("jitter");
  return causes
    .flatMap((cause) => cause.variants.map((variant) => ({ cause, variant, source })))
    .filter(({ variant }) => !taken.some((step) => step in variant));
}

/** Whether a model predicts an answer. Nothing where there is none, or where a later part has spoilt it. */
async function predicts(lab: Lab, model: Model, request: Request, part: PartId): Promise<boolean | undefined> {
  const miss = await predicting(model)(lab.recall, request);
  if (!miss) return true;
  const isSpoilt = part !== "delivery" && waitedFor(miss) !== undefined;
  return miss.verdict === "unchecked" || isSpoilt ? undefined : false;
}

/** The requests of the panel that a model predicts. None where it gets a single one wrong. */
async function predictedOf(lab: Lab, model: Model, panel: readonly Request[], part: PartId): Promise<Request[]> {
  const predicted: Request[] = [];
  for (const request of panel) {
    const result = await predicts(lab, model, request, part);
    if (result === false) return [];
    if (result) predicted.push(request);
  }
  return predicted;
}

/**
 * The one of these causes that predicts the port, on the draws of `model`. The first witness is the one to be shown.
 */
export async function prove(
  lab: Lab,
  causes: readonly ModelCause[],
  model: Model,
  [witness, ...others]: readonly Witness[],
): Promise<Proof | undefined> {
  const { shown, part } = subjectOf(witness, witness.part as PartId);
  if (costOf(shown) > MOST_COST.witness) return undefined;
  const guesses = guessesAt(causes, model);
  const fits = await Promise.all(guesses.map((guess) => predicts(lab, withGuess(model, guess), shown, part)));
  if (!fits.includes(true)) return undefined;

  const isGuarded = (request: Request): boolean => GUARDS.some((guard) => !guard.needsRefusal && guard.covers(request));
  const panel = [...others.map(({ failure }) => deciding(failure)), ...panelFor(shown, part)].filter(
    (request) => costOf(request) < MOST_COST.panel + costOf(shown) && !isGuarded(request) && lab.mayAsk(request),
  );
  const before = await Promise.all(panel.map((request) => predicts(lab, model, request, part)));
  const missed = new Set(panel.filter((_, i) => before[i] === false));
  // Only jitter shows for certain that the draws come from elsewhere than the checks took them to.
  const showsSource = (request: Request): boolean =>
    model.source === model.standard.profile.source || (request.name === "simulate" && request.jitterMs > 0);

  const proofs: Proof[] = [];
  for (const guess of guesses.filter((_, i) => fits[i])) {
    const predicted = await predictedOf(lab, withGuess(model, guess), panel, part);
    const shownBy = predicted.filter((request) => missed.has(request));
    if (shownBy.length >= CONFIRMATIONS && shownBy.some(showsSource)) proofs.push({ guess, shownBy });
  }
  // Two causes that these requests cannot tell apart leave both in doubt.
  return new Set(proofs.map(({ guess }) => guess.cause)).size === 1 ? proofs[0] : undefined;
}
