// The causes named so far, and what they leave unexplained.
import { alone } from "../../laws/law.ts";
import { SUMMARY_PERCENTILES } from "../../laws/percentile.ts";
import type { Ask } from "../../port/connection.ts";
import { keyOf, type Request } from "../../port/request.ts";
import { spaced } from "../cases/runs.ts";
import { comparison } from "../judge/compare.ts";
import { answersAtAll, attempt, deciding, type Flaw, type Judge } from "../judge/flaw.ts";
import type { Knowledge } from "../judge/identify.ts";
import type { Source } from "../judge/predict.ts";
import type { Failure } from "../survey.ts";
import type { Verdict } from "../verdict.ts";
import type { Suspect } from "./diagnose.ts";
import type { Witness } from "./shrink.ts";

export interface Explanation {
  readonly knowledge: Knowledge;
  readonly suspects: readonly Suspect[];
  /** Set where the causes hid the port's source of draws. */
  readonly source?: Source;
}

/** A failing request, and the judge that finds it so. */
export interface Lead extends Witness {
  readonly judge: Judge;
}

/** Lets two judges share the answers to one case. */
function shared(ask: Ask): Ask {
  const answers = new Map<string | Request, Promise<Float64Array>>();
  return (request) => {
    const key = keyOf(request);
    const answer = answers.get(key) ?? ask(request);
    answers.set(key, answer);
    return answer;
  };
}

/** Finds flaws of one verdict that the reference shows and the suspects do not account for. */
export function unexplained({ knowledge, suspects, source }: Explanation, verdict: Verdict): Judge {
  const wrong = verdict === "wrong";
  const reference = comparison({ knowledge, source: wrong ? source : undefined });
  if (suspects.length === 0 || verdict === "close") return reference;
  const faulty = comparison({
    knowledge,
    variants: suspects.map(({ variant }) => variant),
    source: wrong ? source : "go",
  });
  return async (ask, request) => {
    const once = shared(ask);
    const [plain, rest] = await Promise.all([reference(once, request), faulty(once, request)]);
    if (plain?.verdict !== verdict || rest?.verdict !== "wrong") return undefined;
    if (!wrong) return plain;
    // The reader is shown the reference's answer, not that of a model with faults.
    return rest.index === plain.index
      ? { ...plain, gross: rest.gross }
      : { ...rest, expected: rest.cause ? rest.expected : plain.expected };
  };
}

/** A summary that is wrong because one of its parts is should be reported as that part. */
function partsFirst(request: Request): Request[] {
  if (request.name !== "summarize") return [request];
  const percentiles = SUMMARY_PERCENTILES.map((p): Request => ({ ...request, name: "percentile", p }));
  return [...percentiles, { ...request, name: "mean" }, request];
}

/** What is left of a failure once the suspects are allowed for, as a single request where one shows it. */
export async function leadIn(recall: Ask, explanation: Explanation, failure: Failure): Promise<Lead | undefined> {
  const { request, flaw } = failure;
  const judge = unexplained(explanation, flaw.verdict);
  const last = deciding(flaw);
  const asFound = flaw.trouble
    ? { request: last, flaw, judge: answersAtAll }
    : { request, flaw, judge: failure.judge ?? judge };
  if (flaw.stage === "state" || flaw.trouble === "hang" || (flaw.trouble && last.name !== "summarize")) return asFound;

  const reference = unexplained({ ...explanation, suspects: [] }, flaw.verdict);
  const asked =
    flaw.trouble || !failure.judge ? [asFound.request] : flaw.requests.filter(({ name }) => name !== "random");
  let explained = false;
  for (const one of asked.flatMap(partsFirst)) {
    const left = await attempt(judge, recall, one);
    if (left?.verdict === flaw.verdict && left.trouble !== "dropped") return { request: one, flaw: left, judge };
    if (explanation.suspects.length > 0)
      explained ||= (await attempt(reference, recall, one))?.verdict === flaw.verdict;
  }
  return explained ? undefined : asFound;
}

/** A wrong delay that comes right once nothing can block, for want of time or of a shared stream, is one of delivery. */
export async function locate(recall: Ask, { request, flaw, judge }: Lead): Promise<Flaw> {
  if (request.name !== "simulate" || flaw.stage !== "arrival" || flaw.verdict !== "wrong" || !flaw.expected)
    return flaw;
  for (const unblocked of [spaced(request, flaw.expected), alone(request)]) {
    if ((await attempt(judge, recall, unblocked))?.verdict === "wrong") continue;
    return { ...flaw, stage: "delivery", message: flaw.ifDelivery ?? flaw.message };
  }
  return flaw;
}
