import type { LawId } from "../../laws/index.ts";
import { costOf, type RandomRequest, type Request, type SimulateRequest } from "../../port/request.ts";
import type { Recorded } from "../plan/recording.ts";

/** One thing to ask a port and to judge. It is plain data, so it can be stored and run again. */
export type Case =
  /** The answer must be that of the book's simulator. */
  | { readonly kind: "compare"; readonly request: Request }
  /** The answer must be the one that a team's own simulator gave. */
  | { readonly kind: "recorded"; readonly request: Request; readonly recorded: Recorded }
  /** A law holds with this request as its input. */
  | { readonly kind: "law"; readonly law: LawId; readonly request: Request }
  /** The port's own draws are uniform and independent. */
  | { readonly kind: "draws"; readonly request: RandomRequest }
  /** Over these seeds, each message of a short run is lost and delayed at its rates. */
  | { readonly kind: "first messages"; readonly request: SimulateRequest; readonly seeds: readonly bigint[] }
  /** The answer must be the one that the port gave before it was restarted. */
  | { readonly kind: "second start"; readonly request: SimulateRequest; readonly answer: readonly number[] };

/** Whether a case holds an answer against the reference's. */
export function isComparison({ kind }: Case): boolean {
  return kind === "compare" || kind === "recorded";
}

/** Roughly what a case costs the port. Most laws ask twice. */
export function costOfCase(testCase: Case): number {
  const requests = testCase.kind === "first messages" ? testCase.seeds.length : testCase.kind === "law" ? 2 : 1;
  return requests * costOf(testCase.request);
}
