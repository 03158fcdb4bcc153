// Builds the panel: the extra requests on which prove.ts tests a suspected cause. The simulator with that cause built
// in must predict the port's answer to each of them.
import { EDGE_SEEDS, runs, samplings } from "../../laws/arbitraries.ts";
import type { Run, Sampling } from "../../laws/law.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";
import { ORDINARY_SCOPE, valuesOf } from "../checks/cases/generated.ts";
import { typicalRuns } from "../checks/cases/run-edges.ts";
import { combinedSamples } from "../checks/cases/sample-classes.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import type { PartId } from "../report.ts";
import { isolatePart, withWideSpacing } from "./parts.ts";

/** Generated numbers stay between about 10^-2 and 10^3. */
const PANEL_SCOPE = { ...ORDINARY_SCOPE, exponents: [-2, 3] } as const;
const GENERATED_COUNT = 40;

function takeGenerated<T>(values: Iterator<T>): T[] {
  return Array.from({ length: GENERATED_COUNT }, () => values.next().value);
}

function makeSamplings(): Sampling[] {
  // Add long lists: some definitions of a rank differ only if there are over 100 samples, and not a multiple of 100.
  const lists = [101, 150, 500, 1237].map((n) => Array.from({ length: n }, (_, i) => (i * 77) % n));
  const ranks = lists.flatMap((samples) => [0.55, 33.3, 99.9].map((p) => ({ p, samples })));
  // Lists in many orders, so that a cause about ties, signs or sorting is also tested on lists unlike the failing one.
  const shapes = [...combinedSamples({ seed: 1, depth: "quick" })]
    .filter(({ name, samples }) => name === "percentile" && samples.length < 1000)
    .map(({ samples, p }) => ({ samples, p }));
  return [...takeGenerated(valuesOf(samplings(PANEL_SCOPE), "panel")), ...ranks, ...shapes];
}

/** The generated inputs are the same for every failure, so they are cached on first use. */
const cache: { samplings?: Sampling[]; runs?: Run[] } = {};

/**
 * Returns typical runs, generated runs, and the failing run on other seeds. The parts after `part` are switched off.
 */
function makeRuns(failing: SimulateRequest, part: PartId): SimulateRequest[] {
  cache.runs ??= takeGenerated(valuesOf(runs(PANEL_SCOPE), "panel"));
  const edgeSeeds = isOrdinarySeed(failing.seed) ? [] : EDGE_SEEDS.map((seed) => ({ seed }));
  // Use as many messages as the failing run, but from 12 to 100. Allow fewer than 12 if the loss rate is so high that
  // each takes thousands of attempts.
  const count = Math.max(Math.min(failing.count, 100), Math.min(12, Math.ceil(40_000 * (1 - failing.lossRate))));
  const all = [
    ...typicalRuns(1, [{}, { lossRate: 0 }, { jitterMs: 0 }, { count: 1000 }, ...edgeSeeds]),
    ...cache.runs.map((run) => ({ ...failing, ...run })),
    ...[11, 12, 13, 14, 15, 16, 17, 18].map((seed) => ({ ...failing, seed, count, jitterMs: seed % 2 })),
  ];
  // Unless the fault is in the delivery, space every other run's messages too far apart to block. Those runs stay
  // usable if the port has a second bug that puts all messages on one stream.
  return all.map((run, i) => isolatePart(part, part === "delivery" || i % 2 === 0 ? run : withWideSpacing(run)));
}

/**
 * Returns the run with its loss rate slightly lowered, and slightly raised. Without these, a port that rounds the loss
 * rate would fit the cause `loss-tie`, which applies only to a draw exactly equal to the loss rate.
 */
function nudgeLossRate(run: SimulateRequest): SimulateRequest[] {
  return run.lossRate > 0 ? [1 - 2 ** -45, 1 + 2 ** -45].map((by) => ({ ...run, lossRate: run.lossRate * by })) : [];
}

/** Returns the panel for a fault in `part`: generated requests, and variations of the failing request. */
export function makePanel(failing: Request, part: PartId): Request[] {
  if (failing.name === "simulate") return [...nudgeLossRate(failing), ...makeRuns(failing, part)];
  cache.samplings ??= makeSamplings();
  return cache.samplings.map((sampling) => ({ ...failing, ...sampling }));
}
