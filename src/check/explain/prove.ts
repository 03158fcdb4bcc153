// Tests which known mistake, or cause, a port has. The model is the reference simulator, altered to have each bug
// already diagnosed, and a `Guess` adds one more. A guess is accepted only if it predicts the port's failing answer,
// and three more answers that the model alone gets wrong. Those come from the panel (panel.ts), a list of extra
// requests. One wrong prediction rules a guess out.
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
/**
 * Size limits, in messages. `witness` is the largest failing request to diagnose, and `panel` is how much larger than
 * the failing request a panel request may be. No known cause needs more. The most costly is `retry-limit`, which shows
 * only when nearly every attempt is lost.
 */
const MAX_COST = { witness: 50_000, panel: 10_000 };

/**
 * Returns the first request to test guesses on, and the last part of the port that the panel should exercise. The
 * panel's requests disable the later parts, for example by setting the loss rate to 0.
 */
function pickFirstRequest(witness: Witness, part: PartId): { failing: Request; part: PartId } {
  const request = failingRequest(witness.failure);
  if (!testsProperty(witness) || request.name !== "simulate") return { failing: request, part };
  // A statistical law needs a long run, but a guess can be tested on its first few messages. A fault that seems to be
  // in the generator may be in how the draws are used, so its panel keeps both loss and jitter switched on.
  const count = Math.min(request.count, 24, Math.ceil(12_000 * (1 - request.lossRate)));
  return { failing: isolatePart(part, cutTo(request, count)), part: part === "generator" ? "retransmission" : part };
}

/** Returns a guess for each variant of each cause, except those that conflict with the model. */
function listGuesses(causes: readonly ModelCause[], model: Model): Guess[] {
  const { source } = model;
  // A variant replaces one step of the simulator, such as `wait`. If the model has already replaced that step, a second
  // variant would overwrite it. `input` steps are chained, so they never conflict.
  const replacedSteps = Object.keys(contextFor(model).variant).filter((step) => step !== "input");
  // Skip jitter variants if the draws are inferred. Such draws are solved from the port's delays using the guess's own
  // jitter formula, so any formula would fit.
  if (source === "inferred") replacedSteps.push("jitter");
  return causes
    .flatMap((cause) => cause.variants.map((variant) => ({ cause, variant, source })))
    .filter(({ variant }) => !replacedSteps.some((step) => step in variant));
}

/**
 * Returns whether the model predicts the port's answer. Returns undefined if there is no telling: the port gave no
 * answer, or the wrong delay comes from blocking while another part is under test.
 */
async function predicts(prober: Prober, model: Model, request: Request, part: PartId): Promise<boolean | undefined> {
  const miss = await makePredictionTest(model)(prober.askCached, request);
  if (!miss) return true;
  const isMasked = part !== "delivery" && findBlocker(miss) !== undefined;
  return miss.kind === "unsent" || isMasked ? undefined : false;
}

/** Returns the panel's requests that the model predicts, or an empty list if it gets any of them wrong. */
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
 * Returns a proof if exactly one of `causes` predicts the port's answers, and otherwise undefined. The first witness is
 * the one that the finding shows. The others fail in the same part, and their requests join the panel.
 */
export async function proveCause(
  prober: Prober,
  causes: readonly ModelCause[],
  model: Model,
  [witness, ...others]: readonly Witness[],
): Promise<Proof | undefined> {
  const { failing, part } = pickFirstRequest(witness, witness.part as PartId);
  if (costOf(failing) > MAX_COST.witness) return undefined;
  const guesses = listGuesses(causes, model);
  const fits = await Promise.all(guesses.map((guess) => predicts(prober, withGuess(model, guess), failing, part)));
  if (!fits.includes(true)) return undefined;

  const isGuarded = (request: Request): boolean =>
    GUARD_CAUSES.some((guard) => !guard.onlyForErrors && guard.covers(request));
  const panel = [...others.map(({ failure }) => failingRequest(failure)), ...makePanel(failing, part)].filter(
    (request) => costOf(request) < MAX_COST.panel + costOf(failing) && !isGuarded(request) && prober.mayAsk(request),
  );
  const before = await Promise.all(panel.map((request) => predicts(prober, model, request, part)));
  const missed = new Set(panel.filter((_, i) => before[i] === false));
  // If the model assumes another generator than the checks identified, require a confirming run with jitter. A run
  // without jitter may match any generator.
  const showsSource = (request: Request): boolean =>
    model.source === model.judging.profile.source || (request.name === "simulate" && request.jitterMs > 0);

  const proofs: Proof[] = [];
  for (const guess of guesses.filter((_, i) => fits[i])) {
    const predicted = await runPanel(prober, withGuess(model, guess), panel, part);
    const shownBy = predicted.filter((request) => missed.has(request));
    if (shownBy.length >= MIN_CONFIRMATIONS && shownBy.some(showsSource)) proofs.push({ guess, shownBy });
  }
  // If two causes both fit, name neither.
  return new Set(proofs.map(({ guess }) => guess.cause)).size === 1 ? proofs[0] : undefined;
}
