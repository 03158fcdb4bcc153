// Puts a law to a port.
import { type LawId, lawOf } from "../../laws/index.ts";
import type { Run, Sampling } from "../../laws/law.ts";
import { rounding } from "../../laws/tolerance.ts";
import { implementationOn } from "../../port/call.ts";
import type { Ask } from "../../port/connection.ts";
import { type Request, resultLength } from "../../port/request.ts";
import type { Judgement } from "./failure.ts";
import type { Standard } from "./standard.ts";

/** Gives no failure where the request does not meet the law's conditions. */
export async function judgeLaw(ask: Ask, id: LawId, request: Request, { profile }: Standard): Judgement {
  const { test, applies, part, isOfState } = lawOf(id);
  const input = request as Run | Sampling;
  if (!applies(input)) return undefined;
  const requests: Request[] = [];
  let last: Promise<Float64Array> | undefined;
  const send = (one: Request): Promise<Float64Array> => {
    requests.push(one);
    last = ask(one);
    return last;
  };
  const breach = await test(implementationOn(send), input, rounding(profile.clockOrigin));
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
