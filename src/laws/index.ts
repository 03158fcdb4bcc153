// Every law, for the gate and the checker alike. docs/laws.md states them.
import type { Arbitrary } from "fast-check";
import { crowds, runs, runsWithinTheGap, type Scope, samplings } from "./arbitraries.ts";
import { guards, oneWayFloor, scaling, slowerLink, support } from "./arrival.ts";
import { moreStreams, noLoss, recurrence, spareStreams, streamOrder, worstDelay } from "./delivery.ts";
import { lossMatters, prefix, repeatable, repeatableStatistics, seedMatters } from "./determinism.ts";
import { distribution } from "./distribution.ts";
import type { Law, Run, Sampling } from "./law.ts";
import { ignoresOrder, meanOfSum, nearestRank, rankCeiling, risesWithP, summaryParts } from "./percentile.ts";
import { randomness } from "./randomness.ts";

/** The part of a port that is at fault. */
export type Stage = "state" | "draws" | "arrival" | "delivery" | "percentile" | "mean" | "summary";

export interface Entry<Input> {
  readonly id: string;
  readonly title: string;
  readonly stage: Stage;
  readonly law: Law<Input>;
  readonly inputs: (scope: Scope) => Arbitrary<Input>;
}

const about =
  <Input>(usual: Entry<Input>["inputs"]) =>
  (id: string, stage: Stage, law: Law<Input>, title: string, inputs = usual): Entry<Input> => ({
    id,
    stage,
    law,
    title,
    inputs,
  });
const run = about<Run>(runs);
const sampling = about<Sampling>(samplings);

export const RUN_LAWS: readonly Entry<Run>[] = [
  run("repeatable", "state", repeatable, "The same run gives the same delays"),
  run("seed-matters", "draws", seedMatters, "The seed changes the delays"),
  run("loss-matters", "draws", lossMatters, "The loss rate changes the delays"),
  run("one-way-floor", "arrival", oneWayFloor, "A delay is at least the one-way time"),
  run("support", "arrival", support, "An unblocked delay is a trip, whole timeouts and jitter"),
  run("stream-order", "delivery", streamOrder, "Delivery on each stream is monotonic"),
  run("recurrence", "delivery", recurrence, "A message waits for the one ahead of it, and no longer"),
  run("no-loss", "delivery", noLoss, "With no loss and little jitter, streams make no difference", runsWithinTheGap),
  run("more-streams", "delivery", moreStreams, "Splitting streams never raises a delay"),
  run("spare-streams", "delivery", spareStreams, "Unused streams change nothing"),
  run("worst-delay", "delivery", worstDelay, "The largest delay does not depend on the streams"),
  run("prefix", "draws", prefix, "A shorter run is a prefix of a longer one"),
  run("scaling", "arrival", scaling, "Delays scale with the times"),
  run("slower-link", "arrival", slowerLink, "A slower link never lowers a delay"),
  run("guards", "arrival", guards, "Guarded values act as their defaults", (scope) => runs({ ...scope, guards: true })),
];

export const SAMPLE_LAWS: readonly Entry<Sampling>[] = [
  sampling("repeatable-statistics", "state", repeatableStatistics, "The same samples give the same statistics"),
  sampling("nearest-rank", "percentile", nearestRank, "A percentile is a sample within the nearest-rank bounds"),
  sampling("rank-ceiling", "percentile", rankCeiling, "The rank is the ceiling where nothing rounds"),
  sampling("rises-with-p", "percentile", risesWithP, "A percentile never falls as p rises"),
  sampling("ignores-order", "percentile", ignoresOrder, "A percentile ignores the order of the samples"),
  sampling("mean", "mean", meanOfSum, "The mean is the sum over the count"),
  sampling("summary", "summary", summaryParts, "A summary agrees with its parts"),
];

export const STATISTICAL_LAWS: readonly Entry<Run>[] = [
  run("randomness", "draws", randomness, "Losses and jitter are independent, at their rates", crowds),
  run("distribution", "draws", distribution, "Delays follow the closed-form distribution", crowds),
];
