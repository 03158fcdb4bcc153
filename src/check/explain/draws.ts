// Two further questions about a port's random draws: whether they are known after all, and where they first leave Go's.
import { firstDraws } from "../../model/go-random.ts";
import type { RandomRequest } from "../../port/request.ts";
import { TYPICAL_RUN } from "../checks/cases/run-edges.ts";
import { type FailedCase, failedDrawTest } from "../checks/failure-log.ts";
import { type Failure, ignorePortError } from "../judge/failure.ts";
import { DRAW_ERROR } from "../judge/known-draws.ts";
import { type DrawSource, knowsDraws } from "../judge/profile.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import { contextFor, type Model, makePredictionTest } from "./model.ts";
import { isolatePart, withWideSpacing } from "./parts.ts";
import type { Prober } from "./prober.ts";
import type { Witness } from "./witness.ts";

/** A wrong low bit in the seeding table is lost in rounding at first. Within this many draws, additions carry it up. */
const DRAWS_TO_COMPARE = 8000;
const GENERATOR_ADVICE = "docs/porting.md gives Go's generator, step by step.";
const ORDER_ADVICE = "docs/porting.md gives the order in which the model takes its draws.";
const GENERAL_ADVICE =
  "docs/porting.md gives Go's generator, and the order in which the model takes its draws. " +
  "If the port answers `random`, holcheck can tell which of the two differs.";

/** The draws that a port may have and that can be listed: Go's, and those of its `random` if it answers that. */
export function knownSources({ judging }: Model): DrawSource[] {
  return judging.profile.offersRandom ? ["go", "offered"] : ["go"];
}

/**
 * Take a port on Go's generator that reads the loss rate as a percentage. It loses other messages than Go, so the
 * checks conclude that its draws are unknown, and only a test of chance fails. A run with no loss avoids that fault. If
 * its jitter matches Go's draws, or those of `random`, the model takes those draws, and can then show a single wrong
 * delay.
 */
export async function recoverDrawSource(prober: Prober, model: Model, failed: readonly FailedCase[]): Promise<Model> {
  if (knowsDraws(contextFor(model).profile) || !failed.some(failedDrawTest)) return model;
  const jitterOnlyRun = withWideSpacing(isolatePart("jitter", TYPICAL_RUN));
  for (const source of knownSources(model)) {
    const miss = await makePredictionTest({ ...model, source })(prober.recall, jitterOnlyRun);
    if (!miss) return { ...model, source };
  }
  return model;
}

/** For a port that is `equivalent` for no known reason: shows the first draw of its `random` that is not Go's. */
export async function findFirstOtherDraw(prober: Prober, witness: Witness): Promise<Witness> {
  const { request, failure } = witness;
  if (failure.verdict !== "equivalent" || !("seed" in request)) return witness;
  const seed = isOrdinarySeed(request.seed) ? 1 : request.seed;
  const random: RandomRequest = { name: "random", seed, count: DRAWS_TO_COMPARE };
  const actual = prober.plainModel.judging.profile.offersRandom && (await ignorePortError(prober.recall(random)));
  if (!actual) return { ...witness, advice: GENERAL_ADVICE };

  const expected = firstDraws(seed, DRAWS_TO_COMPARE);
  if (actual.every((draw, i) => Math.abs(draw - expected[i]) <= DRAW_ERROR)) {
    const message =
      `The first ${DRAWS_TO_COMPARE.toLocaleString("en-US")} draws of \`random\` for seed ${seed} are Go's, ` +
      "but the delays of `simulate` do not follow from them as the reference's do.";
    return { ...witness, failure: { ...failure, message }, advice: ORDER_ADVICE };
  }
  const index = actual.findIndex((draw, i) => draw !== expected[i]);
  const drawFailure: Failure = {
    ...failure,
    kind: "mismatch",
    message: `Draw ${index} of seed ${seed} is the first that is not Go's: it is ${actual[index]}, and Go's is ${expected[index]}.`,
    requests: [{ ...random, count: index + 1 }],
    index,
    expected: expected.subarray(0, index + 1),
    actual: actual.subarray(0, index + 1),
  };
  return { ...witness, failure: drawFailure, advice: GENERATOR_ADVICE };
}
