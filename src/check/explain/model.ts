// The model that a port is compared with while it is explained. It starts as the reference. Each cause that gets a
// name, such as `full-rtt`, is built into it, so that the next difference from the model is a further fault.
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

/** Gives how a request fails, or nothing where it passes. */
export type Test = (ask: Ask, request: Request) => Judgement;

/** A cause that may be the port's: the simulator with that mistake built in, and the draws to run it on. */
export interface Guess {
  readonly cause: Cause;
  readonly variant: Variant;
  readonly source: DrawSource | "unknown";
}

/** The reference, with the causes named so far built in. */
export interface Model {
  /** What the checks judged the port by. */
  readonly judging: JudgingContext;
  /**
   * Where the model takes its draws from. A fault can mislead the checks about the port's draws, so this may differ
   * from the source in `judging`.
   */
  readonly source: DrawSource | "unknown";
  readonly guesses: readonly Guess[];
  /** Set once the port is known to change its input, so that its answers can be judged all the same. */
  readonly ignoresInputChanges: boolean;
}

/** Whether the model judges every answer as the checks did. */
export function isPlainModel({ judging, source, guesses, ignoresInputChanges: overlooksChanges }: Model): boolean {
  return guesses.length === 0 && source === judging.profile.source && !overlooksChanges;
}

export function withGuess(model: Model, guess: Guess): Model {
  return { ...model, source: guess.source, guesses: [...model.guesses, guess] };
}

export function contextFor({ judging, source, guesses }: Model): JudgingContext & { variant: Variant } {
  const variant = combineVariants(guesses.map((guess) => guess.variant));
  return { ...judging, profile: { ...judging.profile, source }, variant };
}

/** A request that was not sent neither passes nor fails. */
function unsentFailure(request: Request): Failure {
  return { kind: "unsent", verdict: "unchecked", message: "It was not sent.", requests: [request] };
}

/** Fails where there is no usable answer. */
export const testForAnswer: Test = (ask, request) =>
  ask(request).then(
    () => undefined,
    (error) => (error instanceof NotSent ? unsentFailure(request) : toFailure(error)),
  );

/**
 * Fails where an answer is clearly not the model's. Unlike a check, it does not ask whether other draws explain that.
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

/** Judges a request as the checks judged a case of this kind. */
function makeCaseTest(testCase: Case, judging: JudgingContext, { ignoresInputChanges: overlooksChanges }: Model): Test {
  return async (ask, request) => {
    const send = overlooksChanges ? ignoreInputChanges(ask) : ask;
    const { failure, isCutShort, isLeftOut } = await judgeCase({ ...testCase, request } as Case, send, judging);
    return failure ?? (isCutShort || isLeftOut ? unsentFailure(request) : undefined);
  };
}

/**
 * For a model with causes built in. A value fails only if it is neither the model's nor the reference's, since a port
 * may have its named fault on some runs and be right on others.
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

/** Gives a test that judges any request in the way that this case was judged, but under the model. */
export function makeTest(testCase: Case, model: Model): Test {
  const hasCauses = model.guesses.length > 0;
  const judge = hasCauses ? makeResidualTest(testCase, model) : makeCaseTest(testCase, model.judging, model);
  return (ask, request) => {
    if (request.name !== "simulate") return judge(ask, request);
    // A law does not use the model, so it would fail on a fault that is known already. Where that fault is in the
    // delivery, a run in which nothing can block avoids it.
    if (testCase.kind !== "compare")
      return judge(ask, hasCauses ? withStreamPerMessage(withWideSpacing(request)) : request);
    // Suppose the model has Go's draws, and the checks concluded that the port has its own. Their judge would then
    // excuse every wrong run as being on other draws. So the run is compared directly, unless its seed is negative or
    // wide, where the port may really have other draws.
    const comparesDirectly = model.source !== model.judging.profile.source && isOrdinarySeed(request.seed);
    return comparesDirectly ? makePredictionTest(model)(ask, request) : judge(ask, request);
  };
}
