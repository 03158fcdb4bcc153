// The table of laws: rules that every correct port obeys, such as "a delay is at least the one-way time". Both the
// exported properties and the checker use it. docs/laws.md states each law. A `Breach` is a violation of one.
import type { Arbitrary } from "fast-check";
import type { FunctionName } from "../model/functions.ts";
import { lowJitterRuns, manyStreamRuns, runs, type Scope, samplings, withVariation } from "./arbitraries.ts";
import * as arrival from "./arrival.ts";
import * as delivery from "./delivery.ts";
import { testLossMatters, testPrefix, testRepeatable, testSameStatistics, testSeedMatters } from "./determinism.ts";
import { hasTimeouts, testDistribution } from "./distribution.ts";
import type { Breach, LawTest, Run, Sampling } from "./law.ts";
import * as percentile from "./percentile.ts";
import { testRandomness } from "./randomness.ts";

export interface Law<Input> {
  readonly title: string;
  /** The part of the port to suspect if this law fails. A `Breach` can override it with its own `part`. */
  readonly part?: Breach["part"];
  /** True if breaking this law shows that the port keeps state between calls. */
  readonly testsState?: boolean;
  /** The port functions that `test` calls. */
  readonly calls: readonly FunctionName[];
  readonly inputs: (scope: Scope) => Arbitrary<Input>;
  /** The law's precondition. Inputs that fail it must not be passed to `test`. */
  readonly applies: (input: Input) => boolean;
  readonly test: LawTest<Input>;
}

function runLaw(test: LawTest<Run>, title: string, overrides: Partial<Law<Run>> = {}): Law<Run> {
  const inputs = (scope: Scope): Arbitrary<Run> => withVariation(runs(scope));
  return { title, test, calls: ["simulate"], inputs, applies: () => true, ...overrides };
}

function sampleLaw(test: LawTest<Sampling>, title: string, overrides: Partial<Law<Sampling>> = {}): Law<Sampling> {
  const inputs = (scope: Scope): Arbitrary<Sampling> => withVariation(samplings(scope));
  return { title, test, calls: ["percentile"], inputs, applies: () => true, ...overrides };
}

const GENERATOR_PART = { part: "generator" } as const;
const DELIVERY_PART = { part: "delivery" } as const;
const ALL_STATISTICS: FunctionName[] = ["percentile", "mean", "summarize"];

export const RUN_LAWS = {
  repeatable: runLaw(testRepeatable, "The same run gives the same delays", { testsState: true }),
  "seed-matters": runLaw(testSeedMatters, "The seed changes the delays", GENERATOR_PART),
  "loss-matters": runLaw(testLossMatters, "The loss rate changes the delays", GENERATOR_PART),
  "one-way-floor": runLaw(arrival.testOneWayFloor, "A delay is at least the one-way time"),
  support: runLaw(arrival.testPossibleDelays, "An unblocked delay is a trip, whole timeouts and jitter"),
  "stream-order": runLaw(delivery.testStreamOrder, "Delivery on each stream is monotonic", DELIVERY_PART),
  recurrence: runLaw(delivery.testRecurrence, "A message waits for the one ahead of it, and no longer", DELIVERY_PART),
  "no-loss": runLaw(delivery.testNoLoss, "With no loss and little jitter, streams make no difference", {
    ...DELIVERY_PART,
    inputs: lowJitterRuns,
    applies: delivery.cannotReorder,
  }),
  "more-streams": runLaw(delivery.testMoreStreams, "Splitting streams never raises a delay", DELIVERY_PART),
  "spare-streams": runLaw(delivery.testSpareStreams, "Unused streams change nothing", DELIVERY_PART),
  "worst-delay": runLaw(delivery.testWorstDelay, "The largest delay does not depend on the streams", DELIVERY_PART),
  prefix: runLaw(testPrefix, "A shorter run is a prefix of a longer one", GENERATOR_PART),
  scaling: runLaw(arrival.testScaling, "Delays scale with the times", { applies: arrival.canScale }),
  "slower-link": runLaw(arrival.testSlowerLink, "A slower link never lowers a delay", { applies: arrival.canSlowDown }),
  guards: runLaw(arrival.testGuards, "Guarded values act as their defaults", {
    inputs: (scope) => runs({ ...scope, guards: true }),
    applies: arrival.hasOutOfRangeValue,
  }),
};

export const SAMPLE_LAWS = {
  "repeatable-statistics": sampleLaw(testSameStatistics, "The same samples give the same statistics", {
    testsState: true,
    calls: ALL_STATISTICS,
  }),
  "nearest-rank": sampleLaw(percentile.testNearestRank, "A percentile is a sample within the nearest-rank bounds"),
  "rank-ceiling": sampleLaw(percentile.testRankCeiling, "The rank is the ceiling where nothing rounds", {
    applies: ({ samples }) => samples.length > 0,
  }),
  "rises-with-p": sampleLaw(percentile.testRisesWithP, "A percentile never falls as p rises"),
  "ignores-order": sampleLaw(percentile.testIgnoresOrder, "A percentile ignores the order of the samples"),
  mean: sampleLaw(percentile.testMean, "The mean is the sum over the count", { calls: ["mean"] }),
  summary: sampleLaw(percentile.testSummary, "A summary agrees with its parts", { calls: ALL_STATISTICS }),
};

const STATISTICAL = { ...GENERATOR_PART, inputs: manyStreamRuns, applies: hasTimeouts };

/** The laws that are statistical tests, and so need runs of thousands of messages. */
export const CHANCE_LAWS = {
  randomness: runLaw(testRandomness, "Losses and jitter are independent, at their rates", STATISTICAL),
  distribution: runLaw(testDistribution, "Delays follow the closed-form distribution", STATISTICAL),
};

export const LAWS = { ...RUN_LAWS, ...SAMPLE_LAWS, ...CHANCE_LAWS };
export type LawId = keyof typeof LAWS;

/** Returns a law with its input type widened. The caller must pass it only inputs from its own `inputs`. */
export function getLaw(id: LawId): Law<Run | Sampling> {
  return LAWS[id] as Law<Run | Sampling>;
}
