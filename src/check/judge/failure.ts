import { PortError, type Trouble } from "../../port/connection.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";
import type { Depth } from "../depth.ts";
import type { Stage } from "../report.ts";
import type { Verdict } from "../verdict.ts";
import type { DrawProfile } from "./identify.ts";
import type { Prediction } from "./predict.ts";
import type { Variant } from "./variant.ts";

/** How one case falls short of `exact`. */
export interface Failure {
  readonly verdict: Verdict;
  readonly stage: Stage;
  readonly message: string;
  /** A better message, should the fault prove to be one of delivery. */
  readonly ifDelivery?: string;
  /** What shows it, the deciding request last. */
  readonly requests: readonly Request[];
  /** Where the last answer first departs. */
  readonly index?: number;
  readonly expected?: ArrayLike<number>;
  readonly actual?: ArrayLike<number>;
  /** Set where the answer itself shows the cause. */
  readonly cause?: string;
  /** Set where the port leaves its usual draws for this run's seed, or for its loss, jitter or count. */
  readonly departure?: "seed" | "setting";
  /** Set where there was no usable answer. */
  readonly trouble?: Trouble;
  readonly output?: string;
}

export type Judgement = Promise<Failure | undefined>;

/** What a port's answers are held to. */
export interface Standard {
  readonly profile: DrawProfile;
  readonly depth: Depth;
  /** The model with the port's known faults built in. Only an explanation sets it. */
  readonly variant?: Variant;
  /** Holds the port to its usual draws on every run. Only an explanation sets it. */
  readonly noDepartures?: boolean;
  readonly onPrediction?: (run: SimulateRequest, prediction: Prediction) => void;
}

/** These say nothing about the port's model. */
const INCONCLUSIVE: readonly Trouble[] = ["unsupported", "surplus", "broken", "left-out", "not-sent"];

export function deciding({ requests }: Failure): Request {
  return requests[requests.length - 1];
}

export function failureOf({ trouble, message, details }: PortError): Failure {
  const { request, before = [], output, cause } = details;
  const verdict = INCONCLUSIVE.includes(trouble) ? "unchecked" : "wrong";
  return { verdict, stage: "answer", message, requests: request ? [...before, request] : [], trouble, output, cause };
}

/** Gives nothing where the port gave no usable answer. */
export function unlessTrouble<T>(step: Promise<T>): Promise<T | undefined> {
  return step.catch((error) => (error instanceof PortError ? undefined : Promise.reject(error)));
}
