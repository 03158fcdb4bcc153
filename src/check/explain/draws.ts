// Two steps in diagnosing a failure. `recoverDrawSource` tests whether a port whose draws were not identified really
// uses Go's, or those of its own `random`. `findFirstDifferingDraw` finds where the port's draws first differ from
// Go's.
import { firstDraws } from "../../model/go-random.ts";
import type { RandomRequest } from "../../port/request.ts";
import { TYPICAL_RUN } from "../checks/cases/run-edges.ts";
import { type FailedCase, failedDrawTest } from "../checks/failure-log.ts";
import { type Failure, ignorePortError } from "../judge/failure.ts";
import { DRAW_TOLERANCE } from "../judge/known-draws.ts";
import { type DrawSource, knowsDraws } from "../judge/profile.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import { contextFor, type Model, makePredictionTest } from "./model.ts";
import { isolatePart, withWideSpacing } from "./parts.ts";
import type { Prober } from "./prober.ts";
import type { Witness } from "./witness.ts";

/** How many draws to compare with Go's. A wrong low bit in the generator's seed table can take this many to show. */
const DRAWS_TO_COMPARE = 8000;
const GENERATOR_ADVICE = "docs/porting.md gives Go's generator, step by step.";
const ORDER_ADVICE = "docs/porting.md gives the order in which the model takes its draws.";
const GENERAL_ADVICE =
  "docs/porting.md gives Go's generator, and the order in which the model takes its draws. " +
  "If the port answers `random`, holcheck can tell which of the two differs.";

/** Returns the sources whose draws holcheck can list: Go's generator, and the port's `random` if it has one. */
export function knownSources({ judging }: Model): DrawSource[] {
  return judging.profile.offersRandom ? ["go", "reported"] : ["go"];
}

/**
 * Returns `model` with its `source` corrected, if a bug kept the checks from identifying the port's draws.
 *
 * For example, a port uses Go's generator but reads the loss rate as a percentage. It loses other messages than Go, so
 * the checks conclude that it has its own generator, and only a statistical test fails. A run with no loss avoids that
 * bug. If that run's jitter matches Go's draws, or those of the port's `random`, the model switches to them. The
 * finding can then show one wrong delay instead of a statistic.
 */
export async function recoverDrawSource(prober: Prober, model: Model, failed: readonly FailedCase[]): Promise<Model> {
  if (knowsDraws(contextFor(model).profile) || !failed.some(failedDrawTest)) return model;
  const jitterOnlyRun = withWideSpacing(isolatePart("jitter", TYPICAL_RUN));
  for (const source of knownSources(model)) {
    const miss = await makePredictionTest({ ...model, source })(prober.askCached, jitterOnlyRun);
    if (!miss) return { ...model, source };
  }
  return model;
}

/**
 * For a witness (a failing case) that is `equivalent` and has no known cause, compares the port's `random` with Go's
 * generator. Returns a witness that shows the first draw that differs. If no draw differs, or the port has no `random`,
 * the witness gets advice on what to look at instead.
 */
export async function findFirstDifferingDraw(prober: Prober, witness: Witness): Promise<Witness> {
  const { request, failure } = witness;
  if (failure.verdict !== "equivalent" || !("seed" in request)) return witness;
  const seed = isOrdinarySeed(request.seed) ? 1 : request.seed;
  const random: RandomRequest = { name: "random", seed, count: DRAWS_TO_COMPARE };
  const actual = prober.plainModel.judging.profile.offersRandom && (await ignorePortError(prober.askCached(random)));
  if (!actual) return { ...witness, advice: GENERAL_ADVICE };

  const expected = firstDraws(seed, DRAWS_TO_COMPARE);
  if (actual.every((draw, i) => Math.abs(draw - expected[i]) <= DRAW_TOLERANCE)) {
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
