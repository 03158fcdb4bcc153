import type { Breach } from "../../laws/law.ts";
import { PortError, type Trouble } from "../../port/connection.ts";
import { NotSent } from "../../port/not-sent.ts";
import type { Request } from "../../port/request.ts";
import type { Stage } from "../report.ts";
import type { Verdict } from "../verdict.ts";
import type { Source } from "./profile.ts";

/** How one case falls short of `exact`. */
export interface Failure {
  readonly verdict: Verdict;
  readonly stage: Stage;
  readonly message: string;
  /** What shows it, the deciding request last. */
  readonly requests: readonly Request[];
  /** Where the last answer first departs. */
  readonly index?: number;
  readonly expected?: ArrayLike<number>;
  readonly actual?: ArrayLike<number>;
  /** The name of each of those values, where a summary has named numbers. */
  readonly names?: readonly string[];
  /** Set where `expected` comes from the port's own answers to other requests, or to the same one before. */
  readonly isAgainstItself?: boolean;
  /** For a run that was compared: the draws that the expected delays rest on. */
  readonly source?: Source;
  /** For a law of chance, as in its breach. */
  readonly subject?: Breach["subject"];
  /** Set where the answer itself shows the cause. */
  readonly cause?: string;
  /** Set where the port leaves its usual draws for this run's seed, or for its loss, jitter or count. */
  readonly departure?: "seed" | "setting";
  /** Set where there was no usable answer. */
  readonly trouble?: Trouble;
  readonly output?: string;
}

export type Judgement = Promise<Failure | undefined>;

/** These say nothing about the port's model. */
const INCONCLUSIVE: readonly Trouble[] = ["unsupported", "surplus", "broken"];

export function deciding({ requests }: Failure): Request {
  return requests[requests.length - 1];
}

export function failureOf({ trouble, message, details }: PortError): Failure {
  const { request, before = [], output, cause } = details;
  const verdict = INCONCLUSIVE.includes(trouble) ? "unchecked" : "wrong";
  return { verdict, stage: "answer", message, requests: request ? [...before, request] : [], trouble, output, cause };
}

/** Gives nothing where the port was not asked, or gave no usable answer. */
export function unlessTrouble<T>(step: Promise<T>): Promise<T | undefined> {
  return step.catch((error) =>
    error instanceof PortError || error instanceof NotSent ? undefined : Promise.reject(error),
  );
}
