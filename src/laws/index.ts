// Every law, for the properties and the checker alike. docs/laws.md states them.
import type { Arbitrary } from "fast-check";
import type { FunctionName } from "../model/functions.ts";
import { crowds, runs, runsWithinTheGap, type Scope, samplings, withVariation } from "./arbitraries.ts";
import { canScale, canSlowDown, guards, isGuarded, oneWayFloor, scaling, slowerLink, support } from "./arrival.ts";
import { fitsTheGap, moreStreams, noLoss, recurrence, spareStreams, streamOrder, worstDelay } from "./delivery.ts";
import { lossMatters, prefix, repeatable, repeatableStatistics, seedMatters } from "./determinism.ts";
import { distribution, hasTimeouts } from "./distribution.ts";
import type { Breach, LawTest, Run, Sampling } from "./law.ts";
import { ignoresOrder, meanOfSum, nearestRank, rankCeiling, risesWithP, summaryParts } from "./percentile.ts";
import { randomness } from "./randomness.ts";

export interface Law<Input> {
  readonly title: string;
  /** The part of a port that a breach points to, unless the breach names another. */
  readonly part?: Breach["part"];
  /** Set where a breach shows that the port keeps something from one call to the next. */
  readonly isOfState?: boolean;
  /** The functions that its test calls. */
  readonly calls: readonly FunctionName[];
  readonly inputs: (scope: Scope) => Arbitrary<Input>;
  /** Whether an input meets the law's conditions. The test says nothing of one that does not. */
  readonly applies: (input: Input) => boolean;
  readonly test: LawTest<Input>;
}

function ofRuns(test: LawTest<Run>, title: string, more: Partial<Law<Run>> = {}): Law<Run> {
  const inputs = (scope: Scope): Arbitrary<Run> => withVariation(runs(scope));
  return { title, test, calls: ["simulate"], inputs, applies: () => true, ...more };
}

function ofSamples(test: LawTest<Sampling>, title: string, more: Partial<Law<Sampling>> = {}): Law<Sampling> {
  const inputs = (scope: Scope): Arbitrary<Sampling> => withVariation(samplings(scope));
  return { title, test, calls: ["percentile"], inputs, applies: () => true, ...more };
}

const OF_GENERATOR = { part: "generator" } as const;
const OF_DELIVERY = { part: "delivery" } as const;
const ALL_STATISTICS: FunctionName[] = ["percentile", "mean", "summarize"];

export const RUN_LAWS = {
  repeatable: ofRuns(repeatable, "The same run gives the same delays", { isOfState: true }),
  "seed-matters": ofRuns(seedMatters, "The seed changes the delays", OF_GENERATOR),
  "loss-matters": ofRuns(lossMatters, "The loss rate changes the delays", OF_GENERATOR),
  "one-way-floor": ofRuns(oneWayFloor, "A delay is at least the one-way time"),
  support: ofRuns(support, "An unblocked delay is a trip, whole timeouts and jitter"),
  "stream-order": ofRuns(streamOrder, "Delivery on each stream is monotonic", OF_DELIVERY),
  recurrence: ofRuns(recurrence, "A message waits for the one ahead of it, and no longer", OF_DELIVERY),
  "no-loss": ofRuns(noLoss, "With no loss and little jitter, streams make no difference", {
    ...OF_DELIVERY,
    inputs: runsWithinTheGap,
    applies: fitsTheGap,
  }),
  "more-streams": ofRuns(moreStreams, "Splitting streams never raises a delay", OF_DELIVERY),
  "spare-streams": ofRuns(spareStreams, "Unused streams change nothing", OF_DELIVERY),
  "worst-delay": ofRuns(worstDelay, "The largest delay does not depend on the streams", OF_DELIVERY),
  prefix: ofRuns(prefix, "A shorter run is a prefix of a longer one", OF_GENERATOR),
  scaling: ofRuns(scaling, "Delays scale with the times", { applies: canScale }),
  "slower-link": ofRuns(slowerLink, "A slower link never lowers a delay", { applies: canSlowDown }),
  guards: ofRuns(guards, "Guarded values act as their defaults", {
    inputs: (scope) => runs({ ...scope, guards: true }),
    applies: isGuarded,
  }),
};

export const SAMPLE_LAWS = {
  "repeatable-statistics": ofSamples(repeatableStatistics, "The same samples give the same statistics", {
    isOfState: true,
    calls: ALL_STATISTICS,
  }),
  "nearest-rank": ofSamples(nearestRank, "A percentile is a sample within the nearest-rank bounds"),
  "rank-ceiling": ofSamples(rankCeiling, "The rank is the ceiling where nothing rounds", {
    applies: ({ samples }) => samples.length > 0,
  }),
  "rises-with-p": ofSamples(risesWithP, "A percentile never falls as p rises"),
  "ignores-order": ofSamples(ignoresOrder, "A percentile ignores the order of the samples"),
  mean: ofSamples(meanOfSum, "The mean is the sum over the count", { calls: ["mean"] }),
  summary: ofSamples(summaryParts, "A summary agrees with its parts", { calls: ALL_STATISTICS }),
};

const IN_CROWDS = { ...OF_GENERATOR, inputs: crowds, applies: hasTimeouts };

export const CHANCE_LAWS = {
  randomness: ofRuns(randomness, "Losses and jitter are independent, at their rates", IN_CROWDS),
  distribution: ofRuns(distribution, "Delays follow the closed-form distribution", IN_CROWDS),
};

export const LAWS = { ...RUN_LAWS, ...SAMPLE_LAWS, ...CHANCE_LAWS };
export type LawId = keyof typeof LAWS;

/** A law by its id, for code that treats all laws alike and gives each the kind of input that it made itself. */
export function getLaw(id: LawId): Law<Run | Sampling> {
  return LAWS[id] as Law<Run | Sampling>;
}
