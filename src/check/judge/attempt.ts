// Judges one case. Every request that it sends is accounted for, whether or not it gets an answer.
import { type Ask, NotSent, PortError } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import { compareVerdicts } from "../verdict.ts";
import type { Case } from "./case.ts";
import { compare } from "./compare.ts";
import type { JudgingContext } from "./context.ts";
import { type Failure, ignorePortError, type Judgement, toFailure } from "./failure.ts";
import { judgeLaw } from "./law.ts";
import { judgeDraws, judgeFirstMessages, judgeSecondStart } from "./own-draws.ts";
import { judgeRecorded } from "./recorded.ts";

interface TrackedStep<T> {
  /** What the step returned. It is undefined if the step gave up at a request that got no answer. */
  readonly result?: T;
  readonly answers: ReadonlyMap<Request, Float64Array>;
  readonly errors: PortError[];
  /** Whether the options left a request out. */
  readonly isLeftOut: boolean;
  /** Whether a request was not sent for any other reason. */
  readonly isCutShort: boolean;
}

export type CaseResult = Omit<TrackedStep<Failure>, "result" | "errors"> & { readonly failure?: Failure };

/** Runs a step that asks the port. Waits for every request that it sent, even where the step gave up at an error. */
export async function trackRequests<T>(ask: Ask, step: (ask: Ask) => Promise<T>): Promise<TrackedStep<T>> {
  const answers = new Map<Request, Float64Array>();
  const rejections: unknown[] = [];
  const sent: Promise<unknown>[] = [];
  const trackedAsk: Ask = (request) => {
    const answer = ask(request);
    sent.push(answer.then((numbers) => answers.set(request, numbers)).catch((error) => rejections.push(error)));
    return answer;
  };
  const result = await ignorePortError(step(trackedAsk));
  for (const one of sent) await one;
  const errors = rejections.filter((error) => error instanceof PortError);
  const unsent = rejections.filter((error) => error instanceof NotSent);
  for (const error of rejections) if (!(error instanceof PortError || error instanceof NotSent)) throw error;
  const isLeftOut = unsent.some((one) => one.isLeftOut);
  const isCutShort = unsent.some((one) => !one.isLeftOut);
  return { result, answers, errors, isLeftOut, isCutShort };
}

/**
 * Calls the judge for this kind of case. Each sends its first requests before it awaits anything, so that the port gets
 * the cases in their order.
 */
function judgeByKind(testCase: Case, ask: Ask, judging: JudgingContext): Judgement {
  switch (testCase.kind) {
    case "compare":
      return compare(ask, testCase.request, judging);
    case "recorded":
      return judgeRecorded(ask, testCase.request, testCase.recorded, judging.profile.clockOrigin);
    case "law":
      return judgeLaw(ask, testCase.law, testCase.request, judging);
    case "draws":
      return judgeDraws(ask, testCase.request);
    case "first messages":
      return judgeFirstMessages(ask, testCase.request, testCase.seeds);
    case "second start":
      return judgeSecondStart(ask, testCase, judging);
  }
}

/** A request that got no usable answer is a failure like any other, and the worst one counts. */
export async function judgeCase(testCase: Case, ask: Ask, judging: JudgingContext): Promise<CaseResult> {
  const { result, errors, ...asked } = await trackRequests(ask, (send) => judgeByKind(testCase, send, judging));
  // Where a team's own reference refused the request, an error is the right answer.
  const mustRefuse = testCase.kind === "recorded" && testCase.recorded.refused;
  const faults = errors.filter(({ errorKind }) => !(mustRefuse && errorKind === "error"));
  const failures = [...faults.map(toFailure), ...(result ? [result] : [])];
  return { ...asked, failure: failures.sort((a, b) => compareVerdicts(b.verdict, a.verdict))[0] };
}
