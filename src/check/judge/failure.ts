import { NotSent, PortError, type PortErrorKind } from "../../port/connection.ts";
import type { Request } from "../../port/request.ts";
import type { PartId } from "../report.ts";
import type { Verdict } from "../verdict.ts";
import type { DrawSource } from "./profile.ts";

/** How one case falls short of `exact`. */
export interface Failure {
  readonly verdict: Verdict;
  /** Set where the failure points to a part by itself: a law of the delivery is broken, or the draws are off. */
  readonly part?: PartId;
  /** Set where an answer depends on more than its request: on earlier requests, or on the process. */
  readonly isOfState?: boolean;
  readonly message: string;
  /** The requests that show it. The last is the deciding one: its answer is the one that is wrong. */
  readonly requests: readonly Request[];
  /** The place of the first wrong number in that answer. */
  readonly index?: number;
  readonly expected?: ArrayLike<number>;
  readonly actual?: ArrayLike<number>;
  /** For a run that was compared: how far from its expected value each delay was allowed to be. */
  readonly bound?: (i: number) => number;
  /** Set where `expected` and `actual` hold only the wrong number: its place in the answer. */
  readonly start?: number;
  /** The name of each of those values, where a summary has further results. */
  readonly names?: readonly string[];
  /** Set where `expected` is not the reference's answer, but comes from the port's own earlier answers. */
  readonly isAgainstItself?: boolean;
  /** For a run that was compared: the draws that the expected delays rest on. */
  readonly source?: DrawSource;
  /** Set where the cause is plain from the answer, with no further requests. */
  readonly cause?: string;
  /** Set where the port leaves its usual draws for this run's seed, or for its loss, jitter or count. */
  readonly departure?: "seed" | "setting";
  /** Set where there was no usable answer. */
  readonly errorKind?: PortErrorKind;
  readonly output?: string;
}

export type Judgement = Promise<Failure | undefined>;

/** These troubles give `unchecked`, since they do not show that the port computes anything wrongly. */
const INCONCLUSIVE: readonly PortErrorKind[] = ["unsupported", "surplus", "broken"];

/** The request whose answer is the wrong one. */
export function failingRequest({ requests }: Failure): Request {
  return requests[requests.length - 1];
}

export function toFailure({ errorKind, message, details }: PortError): Failure {
  const { request, before = [], output, cause } = details;
  const verdict = INCONCLUSIVE.includes(errorKind) ? "unchecked" : "wrong";
  return { verdict, message, requests: request ? [...before, request] : [], errorKind, output, cause };
}

/** Gives nothing where the port was not asked, or gave no usable answer. */
export function ignorePortError<T>(step: Promise<T>): Promise<T | undefined> {
  return step.catch((error) =>
    error instanceof PortError || error instanceof NotSent ? undefined : Promise.reject(error),
  );
}
