// Runs one test case against the port and judges it. Every request that the case sends is tracked, so that an error or
// an unsent request is never mistaken for a pass.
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
  /** True if a request was not sent because the user's options exclude it. */
  readonly isLeftOut: boolean;
  /** True if a request was not sent for any other reason, such as an earlier crash. */
  readonly isCutShort: boolean;
}

export type CaseResult = Omit<TrackedStep<Failure>, "result" | "errors"> & { readonly failure?: Failure };

/**
 * Runs `step`, and collects the answer or error of every request that it sends. Waits for all of them, even if `step`
 * stops at the first error.
 */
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
 * Calls the function that tests this kind of case. Each sends its first requests before it awaits anything, so that the
 * port gets the cases in their order.
 */
function judgeByKind(testCase: Case, ask: Ask, judging: JudgingContext): Judgement {
  switch (testCase.kind) {
    case "compare":
      return compare(ask, testCase.request, judging);
    case "recorded":
      return judgeRecorded(ask, testCase.request, testCase.recorded, {
        clockOrigin: judging.profile.clockOrigin,
        tolerance: judging.tolerance,
      });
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

/** Judges a case. A request with no usable answer is a failure too. Of several failures, the worst is returned. */
export async function judgeCase(testCase: Case, ask: Ask, judging: JudgingContext): Promise<CaseResult> {
  const { result, errors, ...asked } = await trackRequests(ask, (send) => judgeByKind(testCase, send, judging));
  // If the recorded program refused this request, an error is the right answer.
  const mustRefuse = testCase.kind === "recorded" && testCase.recorded.refused;
  const faults = errors.filter(({ errorKind }) => !(mustRefuse && errorKind === "error"));
  const failures = [...faults.map(toFailure), ...(result ? [result] : [])];
  return { ...asked, failure: failures.sort((a, b) => compareVerdicts(b.verdict, a.verdict))[0] };
}
