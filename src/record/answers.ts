// Asks the reference, and keeps of each answer what a recording holds.
import { isDeepStrictEqual } from "node:util";
import { digest, finiteSum } from "../check/judge/digest.ts";
import type { Recorded } from "../check/plan/recording.ts";
import { type Answer, NotSent, PortError } from "../port/connection.ts";
import { type Request, resultLength } from "../port/request.ts";
import type { Session } from "../port/session.ts";

/** An answer, or the `error` with which the reference refused the request. */
export type Response = Recorded | PortError;

/** A longer run keeps this many of its delays: the first few, and the rest spread evenly up to the last. */
const KEPT = { inAll: 24, first: 8 };

function indicesIn(length: number): number[] {
  const spread = KEPT.inAll - KEPT.first;
  const later = Array.from({ length: spread }, (_, i) => KEPT.first - 1 + ((i + 1) * (length - KEPT.first)) / spread);
  return [...Array(KEPT.first).keys(), ...later.map(Math.round)];
}

function toRecorded(request: Request, answer: Answer): Recorded {
  if ("samples" in request) {
    const echo = answer.subarray(resultLength(request));
    const changesSamples = echo.some((sample, i) => sample !== request.samples[i]) || undefined;
    // A reference may print its named numbers in any order, as from a Go map.
    const entries = Object.entries(answer.named ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));
    const named = entries.length > 0 ? Object.fromEntries(entries) : undefined;
    return { answer: [...answer.subarray(0, resultLength(request))], named, changesSamples };
  }
  const { length } = answer;
  if (length <= KEPT.inAll) return { answer: [...answer] };
  const indices = indicesIn(length);
  return {
    answer: indices.map((i) => answer[i]),
    long: { length, indices, sha256: digest(answer), sum: finiteSum(answer) },
  };
}

/** Throws a `PortError` for any trouble but a refusal. Nothing more is sent after that. */
export async function askAll(session: Session, requests: readonly Request[]): Promise<Response[]> {
  let trouble: PortError | undefined;
  const ask = async (request: Request): Promise<Response | undefined> => {
    try {
      return toRecorded(request, await session.ask(request, () => !trouble));
    } catch (error) {
      if (error instanceof NotSent) return undefined;
      if (!(error instanceof PortError)) throw error;
      if (error.trouble !== "error") trouble ??= error;
      return error;
    }
  };
  const responses = await Promise.all(requests.map(ask));
  // Only its end shows that the process gave no surplus answer.
  await session.finish();
  const fault = trouble ?? session.fault;
  if (fault) throw fault;
  return responses as Response[];
}

/** Two refusals are the same, whatever their words. */
export function isSameResponse(a: Response, b: Response): boolean {
  return (a instanceof PortError && b instanceof PortError) || isDeepStrictEqual(a, b);
}
