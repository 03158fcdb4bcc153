// The model that a port is compared with while its failures are explained, and the tests that compare with it. The
// model starts as the reference. Each cause that is identified, such as `full-rtt`, is built into it, so that any
// remaining difference from the port is a further fault.
import { withStreamPerMessage } from "../../laws/law.ts";
import { type Ask, NotSent } from "../../port/connection.ts";
import { type Request, usesDraws } from "../../port/request.ts";
import type { Cause } from "../causes/cause.ts";
import { judgeCase } from "../judge/attempt.ts";
import type { Case } from "../judge/case.ts";
import type { JudgingContext } from "../judge/context.ts";
import { compareDelays } from "../judge/delays.ts";
import { type Failure, ignorePortError, type Judgement, toFailure } from "../judge/failure.ts";
import { predict } from "../judge/predict.ts";
import type { DrawSource } from "../judge/profile.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import { compareStatistics, expectStatistics } from "../judge/statistics.ts";
import { combineVariants, type Variant } from "../judge/variant.ts";
import { ignoreInputChanges } from "../plan/exclusions.ts";
import { withWideSpacing } from "./parts.ts";
import { isNear, isSlightError } from "./symptoms.ts";

/** Sends a request through `ask` and judges the answer. Resolves to the failure, or to undefined if it passes. */
export type Test = (ask: Ask, request: Request) => Judgement;

/** A hypothesis about the port: a cause, the `variant` of the simulator that has that mistake, and its draws. */
export interface Guess {
  readonly cause: Cause;
  readonly variant: Variant;
  readonly source: DrawSource | "unknown";
}

/** The reference, with the causes named so far built in. */
export interface Model {
  /** The context in which the checks judged the port. */
  readonly judging: JudgingContext;
  /**
   * Where the model takes its random draws from. A bug can make the checks misidentify the port's draws, so this may
   * differ from `judging.profile.source`.
   */
  readonly source: DrawSource | "unknown";
  readonly guesses: readonly Guess[];
  /** True once the port is known to modify its arguments. Tests then ignore that, and judge only its answers. */
  readonly ignoresInputChanges: boolean;
}

/** Whether the model judges every answer as the checks did. */
export function isPlainModel({ judging, source, guesses, ignoresInputChanges }: Model): boolean {
  return guesses.length === 0 && source === judging.profile.source && !ignoresInputChanges;
}

export function withGuess(model: Model, guess: Guess): Model {
  return { ...model, source: guess.source, guesses: [...model.guesses, guess] };
}

/** Returns the context in which a port is compared with this model, instead of with the reference. */
export function contextFor({ judging, source, guesses }: Model): JudgingContext & { variant: Variant } {
  const variant = combineVariants(guesses.map((guess) => guess.variant));
  return { ...judging, profile: { ...judging.profile, source }, variant };
}

/** The result for a request that could not be tested. It is `unchecked`, so that it never counts as a pass. */
function unsentFailure(request: Request): Failure {
  return { kind: "unsent", verdict: "unchecked", message: "It was not sent.", requests: [request] };
}

/** A test that fails only if the port gives no usable answer, as in a crash. */
export const testForAnswer: Test = (ask, request) =>
  ask(request).then(
    () => undefined,
    (error) => (error instanceof NotSent ? unsentFailure(request) : toFailure(error)),
  );

/**
 * Returns a test that fails if the port's answer differs from the model's by more than a slight error. Unlike the
 * checks, it does not excuse a run for having other random draws.
 */
export function makePredictionTest(model: Model): Test {
  const judging = contextFor(model);
  const judge = async (ask: Ask, request: Request): Judgement => {
    if ("samples" in request)
      return compareStatistics(request, await ask(request), expectStatistics(request, judging.variant));
    if (request.name !== "simulate") return unsentFailure(request);
    const source = usesDraws(request) ? model.source : "go";
    if (source === "unknown") return unsentFailure(request);
    const [actual, prediction] = await Promise.all([ask(request), predict(ask, request, source, judging)]);
    return prediction ? compareDelays(request, prediction, actual) : unsentFailure(request);
  };
  return async (ask, request) => {
    const judged = await ignorePortError(judge(ignoreInputChanges(ask), request).then((failure) => ({ failure })));
    if (!judged) return unsentFailure(request);
    const { failure } = judged;
    return failure?.verdict === "close" || (failure && isSlightError(failure)) ? undefined : failure;
  };
}

/** Returns a test that runs `testCase` with another request in place of its own. */
function makeCaseTest(testCase: Case, judging: JudgingContext, { ignoresInputChanges }: Model): Test {
  return async (ask, request) => {
    const send = ignoresInputChanges ? ignoreInputChanges(ask) : ask;
    const { failure, isCutShort, isLeftOut } = await judgeCase({ ...testCase, request } as Case, send, judging);
    return failure ?? (isCutShort || isLeftOut ? unsentFailure(request) : undefined);
  };
}

/**
 * Returns a test for faults other than the causes that the model has built in. A value fails only if it matches neither
 * the model nor the reference, since a port may show its known bug on some runs and be right on others.
 */
function makeResidualTest(testCase: Case, model: Model): Test {
  return async (ask, request) => {
    const failure = await makeCaseTest(testCase, contextFor(model), model)(ask, request);
    if (!failure?.actual) return failure;
    if (failure.verdict !== "wrong" || isSlightError(failure)) return undefined;
    const { index = 0, actual } = failure;
    const plain = await makeCaseTest(testCase, model.judging, model)(ask, request);
    const fitsReference = !plain || (plain.kind === "mismatch" && isNear(actual[index], plain.expected[index]));
    return fitsReference ? undefined : failure;
  };
}

/** Returns a test that judges any request in the way that `testCase` was judged, but against the model. */
export function makeTest(testCase: Case, model: Model): Test {
  const hasCauses = model.guesses.length > 0;
  const judge = hasCauses ? makeResidualTest(testCase, model) : makeCaseTest(testCase, model.judging, model);
  return (ask, request) => {
    if (request.name !== "simulate") return judge(ask, request);
    // Laws do not know about the causes already found. If there are any, use a run with no blocking, so that a known
    // delivery bug cannot fail the law again.
    if (testCase.kind !== "compare")
      return judge(ask, hasCauses ? withStreamPerMessage(withWideSpacing(request)) : request);
    // The model may have Go's draws although the checks concluded that the port has its own. `judge` would then excuse
    // any mismatch as other draws, so compare with the prediction directly. Keep `judge` for an unusual seed, such as a
    // negative one, since there the port may really have other draws.
    const comparesDirectly = model.source !== model.judging.profile.source && isOrdinarySeed(request.seed);
    return comparesDirectly ? makePredictionTest(model)(ask, request) : judge(ask, request);
  };
}
