// The reference with the causes named so far built in, and the tests that hold a port to it.
import type { Ask } from "../../port/connection.ts";
import { NotSent } from "../../port/not-sent.ts";
import { type Request, usesDraws } from "../../port/request.ts";
import { attempt } from "../judge/attempt.ts";
import type { Case } from "../judge/case.ts";
import { compareDelays } from "../judge/delays.ts";
import { type Failure, failureOf, type Judgement, unlessTrouble } from "../judge/failure.ts";
import { predict } from "../judge/predict.ts";
import type { Source } from "../judge/profile.ts";
import type { Standard } from "../judge/standard.ts";
import { compareStatistics, wrongFields } from "../judge/statistics.ts";
import { combine, type Variant } from "../judge/variant.ts";
import { beyondItsFields, isNear, type Test } from "./witness.ts";

export interface Model {
  /** What the checks held the port to. */
  readonly reference: Standard;
  /** A fault in the draws can hide where they come from, so a cause may bring another source with it. */
  readonly source: Source | "unknown";
  readonly causes: readonly { readonly id: string; readonly variant: Variant }[];
}

export function referenceModel(reference: Standard): Model {
  return { reference, source: reference.profile.source, causes: [] };
}

export function standardOf({ reference, source, causes }: Model): Standard {
  const variant = causes.length > 0 ? combine(causes.map((cause) => cause.variant)) : undefined;
  return { ...reference, profile: { ...reference.profile, source }, variant };
}

function unsent(request: Request): Failure {
  return { verdict: "unchecked", stage: "answer", message: "It was not sent.", requests: [request] };
}

/** The same kind of case, on another request. */
export function likeCase(testCase: Case, standard: Standard): Test {
  return async (ask, request) => {
    const { failure, isCutShort, isLeftOut } = await attempt({ ...testCase, request } as Case, ask, standard);
    return failure ?? (isCutShort || isLeftOut ? unsent(request) : undefined);
  };
}

export function comparisonWith(standard: Standard): Test {
  return (ask, request) => likeCase({ kind: "compare", request }, standard)(ask, request);
}

export const getsAnswer: Test = (ask, request) =>
  ask(request).then(
    () => undefined,
    (error) => (error instanceof NotSent ? unsent(request) : failureOf(error)),
  );

function isWrongByMuch(failure: Failure | undefined): failure is Failure {
  if (failure?.verdict !== "wrong") return false;
  const { expected, actual, index = 0 } = failure;
  if (!expected || !actual) return true;
  const overflows = (x: number): boolean => Math.abs(x) > 1e300;
  if (overflows(expected[index])) return !overflows(actual[index]) && !Number.isNaN(actual[index]);
  return overflows(actual[index]) || !isNear(actual[index], expected[index]);
}

/** Fails where the reference finds a request wrong, and the model's causes do not account for that. */
export function comparisonWithModel(model: Model): Test {
  const [ofReference, ofModel] = [model.reference, standardOf(model)].map(comparisonWith);
  if (model.causes.length === 0) return ofReference;
  return async (ask, request) => {
    const rest = await ofModel(ask, request);
    if (rest?.verdict === "unchecked" || rest?.trouble) return rest;
    if (!isWrongByMuch(rest)) return undefined;
    const plain = await ofReference(ask, request);
    if (plain?.verdict !== "wrong") return plain;
    // The reference's answer is the one to show, unless a cause has a part in the value at fault.
    const valueAt = ({ expected, index = 0 }: Failure): number => Number(expected?.[index]);
    return rest.index === plain.index && isNear(valueAt(rest), valueAt(plain)) ? plain : rest;
  };
}

/** The same, where a summary is at fault only if it leaves the port's own `percentile` and `mean`. */
export function summaryTest(model: Model): Test {
  const variant = standardOf(model).variant ?? {};
  return beyondItsFields(comparisonWithModel(model), (request, actual) =>
    "samples" in request ? wrongFields(request, actual, variant) : [],
  );
}

/**
 * How an answer misses the model's prediction, with no excuse for other draws. It is `unchecked` where there is no
 * answer or no prediction.
 */
export async function misprediction(model: Model, ask: Ask, request: Request): Judgement {
  const source = request.name === "simulate" && !usesDraws(request) ? "go" : model.source;
  // Every model gets the wider bound of a variant, so that none fits for that alone.
  const variant = standardOf(model).variant ?? {};
  const standard = { ...standardOf(model), variant };
  const isRun = request.name === "simulate";
  const [actual, prediction] = await Promise.all([
    unlessTrouble(ask(request)),
    isRun && source !== "unknown" ? unlessTrouble(predict(ask, request, source, standard)) : undefined,
  ]);
  if (!actual || request.name === "random") return unsent(request);
  const failure = isRun
    ? prediction && compareDelays(request, prediction, actual)
    : compareStatistics(request, actual, variant);
  if (isRun && !prediction) return unsent(request);
  return isWrongByMuch(failure) ? failure : undefined;
}
