// Tests guesses at a cause. A guess is the model with one thing changed. It is accepted only if it predicts the port's
// failing answer, and three more answers that the model without it gets wrong. Those come from the panel, a list of
// further requests. A single answer that the guess gets wrong rules it out.
import { costOf, cutTo, type Request } from "../../port/request.ts";
import type { ModelCause } from "../causes/cause.ts";
import { GUARD_CAUSES } from "../causes/guards.ts";
import { failingRequest } from "../judge/failure.ts";
import type { PartId } from "../report.ts";
import { contextFor, type Guess, type Model, makePredictionTest, withGuess } from "./model.ts";
import { makePanel } from "./panel.ts";
import { isolatePart } from "./parts.ts";
import type { Prober } from "./prober.ts";
import { findBlocker } from "./symptoms.ts";
import { testsProperty, type Witness } from "./witness.ts";

export interface Proof {
  readonly guess: Guess;
  /** The requests that the guess predicts, and the model without it does not. */
  readonly shownBy: readonly Request[];
}

const MIN_CONFIRMATIONS = 3;
/** No cause in the catalogue needs a larger request than this. A retry limit shows first at nearly certain loss. */
const MAX_COST = { witness: 50_000, panel: 10_000 };

/**
 * The request that a guess must predict first. `part` is the last part that stays switched on in the further requests.
 */
function pickFirstRequest(witness: Witness, part: PartId): { shown: Request; part: PartId } {
  const request = failingRequest(witness.failure);
  if (!testsProperty(witness) || request.name !== "simulate") return { shown: request, part };
  // A test of chance needs a long run, but a guess can be tried on its first few messages. A fault that seemed to be in
  // the generator may lie in how draws are used, so its panel keeps both loss and jitter.
  const count = Math.min(request.count, 24, Math.ceil(12_000 * (1 - request.lossRate)));
  return { shown: isolatePart(part, cutTo(request, count)), part: part === "generator" ? "retransmission" : part };
}

/** Each variant of each cause that could be added to the model. */
function listGuesses(causes: readonly ModelCause[], model: Model): Guess[] {
  const { source } = model;
  // A variant replaces one step of the model, such as the wait after a loss. If a named cause has replaced that step, a
  // second would undo it. Changes to the input are applied one after the other, so those can be combined.
  const replacedSteps = Object.keys(contextFor(model).variant).filter((step) => step !== "input");
  // Inferred jitter draws are worked out from the port's delays under the guess itself, so any guess at the jitter
  // fits.
  if (source === "inferred") replacedSteps.push("jitter");
  return causes
    .flatMap((cause) => cause.variants.map((variant) => ({ cause, variant, source })))
    .filter(({ variant }) => !replacedSteps.some((step) => step in variant));
}

/**
 * Whether a model predicts the answer to a request. Gives nothing where the port gave no answer, or where a wrong wait
 * in the delivery has changed it.
 */
async function predicts(prober: Prober, model: Model, request: Request, part: PartId): Promise<boolean | undefined> {
  const miss = await makePredictionTest(model)(prober.recall, request);
  if (!miss) return true;
  const isMasked = part !== "delivery" && findBlocker(miss) !== undefined;
  return miss.kind === "unsent" || isMasked ? undefined : false;
}

/** The requests of the panel that a model predicts. None where it gets a single one wrong. */
async function runPanel(prober: Prober, model: Model, panel: readonly Request[], part: PartId): Promise<Request[]> {
  const predicted: Request[] = [];
  for (const request of panel) {
    const result = await predicts(prober, model, request, part);
    if (result === false) return [];
    if (result) predicted.push(request);
  }
  return predicted;
}

/**
 * The only one of these causes that predicts the port, on the draws of `model`. The first witness is the one that the
 * finding shows. The others are in the same part, and join the panel.
 */
export async function proveCause(
  prober: Prober,
  causes: readonly ModelCause[],
  model: Model,
  [witness, ...others]: readonly Witness[],
): Promise<Proof | undefined> {
  const { shown, part } = pickFirstRequest(witness, witness.part as PartId);
  if (costOf(shown) > MAX_COST.witness) return undefined;
  const guesses = listGuesses(causes, model);
  const fits = await Promise.all(guesses.map((guess) => predicts(prober, withGuess(model, guess), shown, part)));
  if (!fits.includes(true)) return undefined;

  const isGuarded = (request: Request): boolean =>
    GUARD_CAUSES.some((guard) => !guard.needsRefusal && guard.covers(request));
  const panel = [...others.map(({ failure }) => failingRequest(failure)), ...makePanel(shown, part)].filter(
    (request) => costOf(request) < MAX_COST.panel + costOf(shown) && !isGuarded(request) && prober.mayAsk(request),
  );
  const before = await Promise.all(panel.map((request) => predicts(prober, model, request, part)));
  const missed = new Set(panel.filter((_, i) => before[i] === false));
  // A run with no jitter may fit any draws, as where the fault is in the trip. So if the model has other draws than the
  // checks found, some run with jitter must confirm them.
  const showsSource = (request: Request): boolean =>
    model.source === model.judging.profile.source || (request.name === "simulate" && request.jitterMs > 0);

  const proofs: Proof[] = [];
  for (const guess of guesses.filter((_, i) => fits[i])) {
    const predicted = await runPanel(prober, withGuess(model, guess), panel, part);
    const shownBy = predicted.filter((request) => missed.has(request));
    if (shownBy.length >= MIN_CONFIRMATIONS && shownBy.some(showsSource)) proofs.push({ guess, shownBy });
  }
  // Two causes that these requests cannot tell apart leave both in doubt.
  return new Set(proofs.map(({ guess }) => guess.cause)).size === 1 ? proofs[0] : undefined;
}
