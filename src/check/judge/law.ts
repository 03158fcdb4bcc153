// Tests one law, a property such as "delivery on a stream is monotonic", against the port.
import { getLaw, type LawId } from "../../laws/index.ts";
import type { Run, Sampling } from "../../laws/law.ts";
import { roundingTolerance } from "../../laws/tolerance.ts";
import { implementationOn } from "../../port/call.ts";
import type { Ask } from "../../port/connection.ts";
import { type Request, resultLength } from "../../port/request.ts";
import type { JudgingContext } from "./context.ts";
import type { Judgement } from "./failure.ts";

/** Returns a failure if the law is broken. Returns undefined if it holds, or does not apply to this request. */
export async function judgeLaw(ask: Ask, id: LawId, request: Request, { profile }: JudgingContext): Judgement {
  const { test, applies, part, testsState: isStateBug } = getLaw(id);
  const input = request as Run | Sampling;
  if (!applies(input)) return undefined;
  const requests: Request[] = [];
  let lastAnswer = Promise.resolve<Float64Array>(new Float64Array());
  const send = (one: Request): Promise<Float64Array> => {
    requests.push(one);
    lastAnswer = ask(one);
    return lastAnswer;
  };
  const breach = await test(implementationOn(send), input, roundingTolerance(profile.clockOrigin));
  if (!breach) return undefined;
  const actual = (await lastAnswer).subarray(0, resultLength(requests[requests.length - 1]));
  const failure = { part, isStateBug, ...breach, verdict: "wrong", requests, actual } as const;
  const { index = 0, expected } = breach;
  if (!expected) return { ...failure, kind: "violation" };
  return { ...failure, kind: "mismatch", index, expected, isAgainstItself: requests.length > 1 };
}
