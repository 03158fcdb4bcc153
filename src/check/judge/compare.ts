// Judges one request against the reference.
import { support } from "../../laws/arrival.ts";
import { recurrence } from "../../laws/delivery.ts";
import { firstDraws } from "../../model/go-random.ts";
import type { Ask } from "../../port/connection.ts";
import type { RandomRequest, Request, SimulateRequest } from "../../port/request.ts";
import { DRAW_ERROR } from "./chance.ts";
import { compareDelays } from "./delays.ts";
import type { Flaw, Judge, Judgement } from "./flaw.ts";
import { followsGoWith, type Knowledge, sourceFor } from "./identify.ts";
import { lawJudge } from "./law.ts";
import { type Prediction, predict, type Source, usesDraws } from "./predict.ts";
import { compareStatistics } from "./statistics.ts";
import { combine, type Variant } from "./variant.ts";

/** What a port is taken to be. */
export interface Theory {
  readonly knowledge: Knowledge;
  /** Its faults so far. */
  readonly variants?: readonly Variant[];
  /** Overrides what `knowledge` says of its draws. */
  readonly source?: Source;
  readonly onPrediction?: (run: SimulateRequest, prediction: Prediction) => void;
}

/** Where the draws are unknown, these two laws leave only chance unjudged. */
async function obeysLaws(ask: Ask, run: SimulateRequest): Judgement {
  const [arrival, delivery] = await Promise.all([
    lawJudge({ law: support, stage: "arrival" })(ask, run),
    lawJudge({ law: recurrence, stage: "delivery" })(ask, run),
  ]);
  return arrival ?? delivery;
}

async function otherDraws(ask: Ask, run: SimulateRequest, actual: Float64Array, knowledge: Knowledge): Judgement {
  const go = await predict(ask, run, "go");
  const flaw = go && compareDelays(run, go, actual);
  if (flaw?.verdict !== "wrong") return flaw;
  const message = knowledge.hasGoGenerator
    ? `The port has Go's generator, but departs from Go's draws at message ${flaw.index}. The reference takes one draw ` +
      "for each attempt, even at loss 0, then one for jitter, only if jitter is above 0."
    : "The port does not use Go's draws. For `close` or `exact`, take Go's generator from a starter (`holcheck init`). " +
      "To keep your own, pass --require equivalent.";
  return { ...flaw, verdict: "equivalent", stage: "draws", message };
}

/** A departure on a seed for which the port has other draws altogether is one of seeding, not of the model. */
async function unlessSeeding(ask: Ask, flaw: Flaw | undefined, seed: number | bigint, knowledge: Knowledge): Judgement {
  if (flaw?.verdict !== "wrong" || (await followsGoWith(ask, knowledge, BigInt(seed)))) return flaw;
  const message =
    `The port follows Go on ordinary seeds, but not on seed ${seed}. Go reduces the int64 seed modulo 2^31 - 1, adds ` +
    "2^31 - 1 if that is negative, and replaces 0 with 89482311.";
  return { ...flaw, verdict: "equivalent", stage: "seeding", message };
}

async function compareRun(ask: Ask, run: SimulateRequest, theory: Theory): Judgement {
  const { knowledge, variants = [] } = theory;
  const source = theory.source ?? sourceFor(knowledge, run);
  if (!source) {
    const [flaw, actual] = await Promise.all([obeysLaws(ask, run), ask(run)]);
    return flaw ?? otherDraws(ask, run, actual, knowledge);
  }
  const [prediction, actual] = await Promise.all([predict(ask, run, source, combine(variants)), ask(run)]);
  if (prediction) theory.onPrediction?.(run, prediction);
  const flaw = prediction ? compareDelays(run, prediction, actual) : await obeysLaws(ask, run);
  if (theory.source || !usesDraws(run)) return flaw;
  if (source === "go") return unlessSeeding(ask, flaw, run.seed, knowledge);
  return flaw?.verdict === "wrong" ? flaw : otherDraws(ask, run, actual, knowledge);
}

async function compareDraws(ask: Ask, request: RandomRequest, { knowledge }: Theory): Judgement {
  const actual = await ask(request);
  const expected = firstDraws(request.seed, request.count);
  const shown = { stage: "draws", requests: [request], expected, actual } as const;
  const index = actual.findIndex((draw, i) => !(Math.abs(draw - expected[i]) <= DRAW_ERROR));
  if (index >= 0) {
    const message =
      `Draw ${index} is not Go's, though \`simulate\` starts on Go's draws. Output n is the sum of outputs n - 607 and ` +
      "n - 273, modulo 2^64; a draw is its low 63 bits over 2^63. `random` must give the draws that `simulate` uses.";
    return unlessSeeding(ask, { ...shown, verdict: "wrong", index, message }, request.seed, knowledge);
  }
  const inexact = actual.findIndex((draw, i) => draw !== expected[i]);
  const message = `Draw ${inexact} differs from Go's in its last bits. Go rounds all 63 bits to a float, then divides by 2^63.`;
  return inexact < 0 ? undefined : { ...shown, verdict: "close", index: inexact, message };
}

export function comparison(theory: Theory): Judge {
  return async (ask: Ask, request: Request) => {
    if (request.name === "simulate") return compareRun(ask, request, theory);
    if (request.name === "random") return compareDraws(ask, request, theory);
    return compareStatistics(request, await ask(request), combine(theory.variants ?? []));
  };
}
