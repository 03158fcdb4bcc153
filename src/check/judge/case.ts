import type { LawId } from "../../laws/index.ts";
import { costOf, type RandomRequest, type Request, type SimulateRequest } from "../../port/request.ts";
import type { Recorded } from "../plan/recording.ts";

/**
 * A test case: a request, and how to decide whether its answer is right. It is plain data, so it can be stored and run
 * again.
 */
export type Case =
  /** The answer must match the reference, which is the book's simulator. */
  | { readonly kind: "compare"; readonly request: Request }
  /** The answer must match `recorded`, which the user's modified Go simulator gave. */
  | { readonly kind: "recorded"; readonly request: Request; readonly recorded: Recorded }
  /** The property `law` must hold with this request as its input. */
  | { readonly kind: "law"; readonly law: LawId; readonly request: Request }
  /** The port's `random` must give uniform, independent numbers. */
  | { readonly kind: "draws"; readonly request: RandomRequest }
  /**
   * `request` is sent once for each seed. Across the seeds, message 0, message 1 and so on must each show the expected
   * loss rate and jitter.
   */
  | { readonly kind: "first messages"; readonly request: SimulateRequest; readonly seeds: readonly bigint[] }
  /** The answer must match `answer`, which the port gave before it was restarted. */
  | { readonly kind: "second start"; readonly request: SimulateRequest; readonly answer: readonly number[] };

/** Whether a case compares the port's answer with a reference's, instead of testing a property. */
export function isComparison({ kind }: Case): boolean {
  return kind === "compare" || kind === "recorded";
}

/** Estimates the port's work for a case, in messages or samples. A law counts as two requests, as most send two. */
export function costOfCase(testCase: Case): number {
  const requests = testCase.kind === "first messages" ? testCase.seeds.length : testCase.kind === "law" ? 2 : 1;
  return requests * costOf(testCase.request);
}
