// Puts a law to a port.
import { getLaw, type LawId } from "../../laws/index.ts";
import type { Run, Sampling } from "../../laws/law.ts";
import { roundingTolerance } from "../../laws/tolerance.ts";
import { implementationOn } from "../../port/call.ts";
import type { Ask } from "../../port/connection.ts";
import { type Request, resultLength } from "../../port/request.ts";
import type { JudgingContext } from "./context.ts";
import type { Judgement } from "./failure.ts";

/** Gives no failure where the request does not meet the law's conditions. */
export async function judgeLaw(ask: Ask, id: LawId, request: Request, { profile }: JudgingContext): Judgement {
  const { test, applies, part, isOfState } = getLaw(id);
  const input = request as Run | Sampling;
  if (!applies(input)) return undefined;
  const requests: Request[] = [];
  let last: Promise<Float64Array> | undefined;
  const send = (one: Request): Promise<Float64Array> => {
    requests.push(one);
    last = ask(one);
    return last;
  };
  const breach = await test(implementationOn(send), input, roundingTolerance(profile.clockOrigin));
  return (
    breach && {
      part,
      isOfState,
      ...breach,
      verdict: "wrong",
      requests,
      isAgainstItself: requests.length > 1,
      actual: (await last)?.subarray(0, resultLength(requests[requests.length - 1])),
    }
  );
}
