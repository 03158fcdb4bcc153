// Every law, for the properties and the checker alike. docs/laws.md states them.
import type { Arbitrary } from "fast-check";
import type { FunctionName } from "../model/functions.ts";
import { crowds, runs, runsWithinTheGap, type Scope, samplings, varied } from "./arbitraries.ts";
import { canScale, canSlowDown, guards, isGuarded, oneWayFloor, scaling, slowerLink, support } from "./arrival.ts";
import { fitsTheGap, moreStreams, noLoss, recurrence, spareStreams, streamOrder, worstDelay } from "./delivery.ts";
import { lossMatters, prefix, repeatable, repeatableStatistics, seedMatters } from "./determinism.ts";
import { distribution, hasTimeouts } from "./distribution.ts";
import type { LawTest, Run, Sampling } from "./law.ts";
import { ignoresOrder, meanOfSum, nearestRank, rankCeiling, risesWithP, summaryParts } from "./percentile.ts";
import { randomness } from "./randomness.ts";

/** The part of the model that a law is about. */
export type LawStage = "state" | "draws" | "arrival" | "delivery" | "percentile" | "mean" | "summary";

export interface Law<Input> {
  readonly title: string;
  readonly stage: LawStage;
  /** The functions that its test calls. */
  readonly calls: readonly FunctionName[];
  readonly inputs: (scope: Scope) => Arbitrary<Input>;
  /** Whether an input meets the law's conditions. The test says nothing of one that does not. */
  readonly applies: (input: Input) => boolean;
  readonly test: LawTest<Input>;
}

function ofRuns(stage: LawStage, test: LawTest<Run>, title: string, more: Partial<Law<Run>> = {}): Law<Run> {
  const inputs = (scope: Scope): Arbitrary<Run> => varied(runs(scope));
  return { title, stage, test, calls: ["simulate"], inputs, applies: () => true, ...more };
}

function ofSamples(
  stage: LawStage,
  test: LawTest<Sampling>,
  title: string,
  more: Partial<Law<Sampling>> = {},
): Law<Sampling> {
  const inputs = (scope: Scope): Arbitrary<Sampling> => varied(samplings(scope));
  return { title, stage, test, calls: ["percentile"], inputs, applies: () => true, ...more };
}

const ALL_STATISTICS: FunctionName[] = ["percentile", "mean", "summarize"];

export const RUN_LAWS = {
  repeatable: ofRuns("state", repeatable, "The same run gives the same delays"),
  "seed-matters": ofRuns("draws", seedMatters, "The seed changes the delays"),
  "loss-matters": ofRuns("draws", lossMatters, "The loss rate changes the delays"),
  "one-way-floor": ofRuns("arrival", oneWayFloor, "A delay is at least the one-way time"),
  support: ofRuns("arrival", support, "An unblocked delay is a trip, whole timeouts and jitter"),
  "stream-order": ofRuns("delivery", streamOrder, "Delivery on each stream is monotonic"),
  recurrence: ofRuns("delivery", recurrence, "A message waits for the one ahead of it, and no longer"),
  "no-loss": ofRuns("delivery", noLoss, "With no loss and little jitter, streams make no difference", {
    inputs: runsWithinTheGap,
    applies: fitsTheGap,
  }),
  "more-streams": ofRuns("delivery", moreStreams, "Splitting streams never raises a delay"),
  "spare-streams": ofRuns("delivery", spareStreams, "Unused streams change nothing"),
  "worst-delay": ofRuns("delivery", worstDelay, "The largest delay does not depend on the streams"),
  prefix: ofRuns("draws", prefix, "A shorter run is a prefix of a longer one"),
  scaling: ofRuns("arrival", scaling, "Delays scale with the times", { applies: canScale }),
  "slower-link": ofRuns("arrival", slowerLink, "A slower link never lowers a delay", { applies: canSlowDown }),
  guards: ofRuns("arrival", guards, "Guarded values act as their defaults", {
    inputs: (scope) => runs({ ...scope, guards: true }),
    applies: isGuarded,
  }),
};

export const SAMPLE_LAWS = {
  "repeatable-statistics": ofSamples("state", repeatableStatistics, "The same samples give the same statistics", {
    calls: ALL_STATISTICS,
  }),
  "nearest-rank": ofSamples("percentile", nearestRank, "A percentile is a sample within the nearest-rank bounds"),
  "rank-ceiling": ofSamples("percentile", rankCeiling, "The rank is the ceiling where nothing rounds", {
    applies: ({ samples }) => samples.length > 0,
  }),
  "rises-with-p": ofSamples("percentile", risesWithP, "A percentile never falls as p rises"),
  "ignores-order": ofSamples("percentile", ignoresOrder, "A percentile ignores the order of the samples"),
  mean: ofSamples("mean", meanOfSum, "The mean is the sum over the count", { calls: ["mean"] }),
  summary: ofSamples("summary", summaryParts, "A summary agrees with its parts", { calls: ALL_STATISTICS }),
};

const IN_CROWDS = { inputs: crowds, applies: hasTimeouts };

export const CHANCE_LAWS = {
  randomness: ofRuns("draws", randomness, "Losses and jitter are independent, at their rates", IN_CROWDS),
  distribution: ofRuns("draws", distribution, "Delays follow the closed-form distribution", IN_CROWDS),
};

export const LAWS = { ...RUN_LAWS, ...SAMPLE_LAWS, ...CHANCE_LAWS };
export type LawId = keyof typeof LAWS;

/** A law by its id, for code that treats all laws alike and gives each the kind of input that it made itself. */
export function lawOf(id: LawId): Law<Run | Sampling> {
  return LAWS[id] as Law<Run | Sampling>;
}
