// The causes named so far, built into the model, and the tests that find what they leave unexplained.
import { SUMMARY_PERCENTILES } from "../../model/functions.ts";
import type { Ask } from "../../port/connection.ts";
import type { Request, SamplesRequest } from "../../port/request.ts";
import type { ModelCause } from "../causes/cause.ts";
import { attempt } from "../judge/attempt.ts";
import type { Case } from "../judge/case.ts";
import { type Failure, failureOf, type Judgement, type Standard } from "../judge/failure.ts";
import { combine, type Variant } from "../judge/variant.ts";

export interface Suspect {
  readonly cause: ModelCause;
  readonly variant: Variant;
}

export interface Theory {
  /** The reference, on the draws that the port is now taken to have. */
  readonly standard: Standard;
  readonly suspects: readonly Suspect[];
}

/** Gives how a request fails, or nothing where it passes. It sends its first requests before it awaits one. */
export type Test = (ask: Ask, request: Request) => Judgement;

export function withSuspects({ standard, suspects }: Theory): Standard {
  return { ...standard, variant: combine(suspects.map(({ variant }) => variant)) };
}

export async function compareWith(standard: Standard, ask: Ask, request: Request): Judgement {
  return (await attempt({ kind: "compare", request }, ask, standard)).failure;
}

/** The same kind of case, on another request. */
export function likeCase(testCase: Case, standard: Standard): Test {
  return async (ask, request) => (await attempt({ ...testCase, request } as Case, ask, standard)).failure;
}

export const getsAnswer: Test = (ask, request) => ask(request).then(() => undefined, failureOf);

/** Lets two judges share the answer to the request itself. */
function sharing(ask: Ask, request: Request): Ask {
  let answer: Promise<Float64Array> | undefined;
  return (asked) => {
    if (asked !== request) return ask(asked);
    answer ??= ask(asked);
    return answer;
  };
}

export function partsOf(request: SamplesRequest): SamplesRequest[] {
  const percentiles = SUMMARY_PERCENTILES.map((p): SamplesRequest => ({ ...request, name: "percentile", p }));
  return [...percentiles, { ...request, name: "mean" }];
}

/** A faulty model rounds and overflows in ways of its own, which the reference's bound does not cover. */
export function isBeyondRounding(failure: Failure | undefined): failure is Failure {
  if (failure?.verdict !== "wrong") return false;
  const { expected, actual, index = 0 } = failure;
  return actual?.[index] !== Infinity && !(Math.abs(Number(actual?.[index]) / Number(expected?.[index]) - 1) < 1e-9);
}

/** Fails where the reference finds a request wrong, and the suspects do not account for that. */
function beyondSuspects(theory: Theory): Test {
  return async (ask, request) => {
    if (theory.suspects.length === 0) return compareWith(theory.standard, ask, request);
    const shared = sharing(ask, request);
    const standards = [theory.standard, withSuspects(theory)];
    const [plain, rest] = await Promise.all(standards.map((standard) => compareWith(standard, shared, request)));
    if (plain?.verdict !== "wrong" || plain.trouble) return plain;
    if (!isBeyondRounding(rest)) return undefined;
    // The reference's answer is the one to show, unless a suspect has a part in the value at fault.
    const valueAt = ({ expected, index = 0 }: Failure): number => Number(expected?.[index]);
    const isSame = rest.index === plain.index && !(Math.abs(valueAt(rest) / valueAt(plain) - 1) > 1e-9);
    return isSame ? plain : rest;
  };
}

/**
 * The comparison with the reference, but for the suspects. A summary is at fault only where it leaves its own parts.
 */
export function unexplained(theory: Theory): Test {
  const compare = beyondSuspects(theory);
  return async (ask, request) => {
    if (request.name !== "summarize") return compare(ask, request);
    const [failure, own] = await Promise.all([
      compare(ask, request),
      attempt({ kind: "law", law: "summary", request }, ask, theory.standard),
    ]);
    const isLikeItsParts = own.failure === undefined;
    if (failure?.verdict !== "wrong" || failure.trouble) return failure;
    if (isLikeItsParts) return undefined;
    return own.failure.trouble || own.failure.index === failure.index ? failure : own.failure;
  };
}
