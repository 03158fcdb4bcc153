// The panel: further requests on which a guess at a cause is tested. The guess must predict the port's answer to each.
import { EDGE_SEEDS, runs, samplings } from "../../laws/arbitraries.ts";
import type { Run, Sampling } from "../../laws/law.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";
import { ORDINARY_SCOPE, valuesOf } from "../checks/cases/generated.ts";
import { typicalRuns } from "../checks/cases/run-edges.ts";
import { combinedSamples } from "../checks/cases/sample-classes.ts";
import { isOrdinarySeed } from "../judge/seeds.ts";
import type { PartId } from "../report.ts";
import { isolatePart, withWideSpacing } from "./parts.ts";

const PANEL_SCOPE = { ...ORDINARY_SCOPE, exponents: [-2, 3] } as const;
const GENERATED_COUNT = 40;

function takeGenerated<T>(values: Iterator<T>): T[] {
  return Array.from({ length: GENERATED_COUNT }, () => values.next().value);
}

function makeSamplings(): Sampling[] {
  // Some definitions of a rank differ only on more than 100 samples, and only if that is no whole number of hundreds.
  const lists = [101, 150, 500, 1237].map((n) => Array.from({ length: n }, (_, i) => (i * 77) % n));
  const ranks = lists.flatMap((samples) => [0.55, 33.3, 99.9].map((p) => ({ p, samples })));
  // Samples in every order, so that a guess about ties, signs or sorting is also tested on lists unlike the failing
  // one.
  const shapes = [...combinedSamples({ seed: 1, depth: "quick" })]
    .filter(({ name, samples }) => name === "percentile" && samples.length < 1000)
    .map(({ samples, p }) => ({ samples, p }));
  return [...takeGenerated(valuesOf(samplings(PANEL_SCOPE), "panel")), ...ranks, ...shapes];
}

/** These do not depend on the witness, and are made when they are first needed. */
const cache: { samplings?: Sampling[]; runs?: Run[] } = {};

function makeRuns(shown: SimulateRequest, part: PartId): SimulateRequest[] {
  cache.runs ??= takeGenerated(valuesOf(runs(PANEL_SCOPE), "panel"));
  const oddSeeds = isOrdinarySeed(shown.seed) ? [] : EDGE_SEEDS.map((seed) => ({ seed }));
  // A dozen messages on the witness's own link, or fewer where each takes thousands of attempts.
  const count = Math.max(Math.min(shown.count, 100), Math.min(12, Math.ceil(40_000 * (1 - shown.lossRate))));
  const all = [
    ...typicalRuns(1, [{}, { lossRate: 0 }, { jitterMs: 0 }, { count: 1000 }, ...oddSeeds]),
    ...cache.runs.map((run) => ({ ...shown, ...run })),
    ...[11, 12, 13, 14, 15, 16, 17, 18].map((seed) => ({ ...shown, seed, count, jitterMs: seed % 2 })),
  ];
  // In half of them the messages are too far apart to block, in case the port also puts all messages on one stream.
  return all.map((run, i) => isolatePart(part, part === "delivery" || i % 2 === 0 ? run : withWideSpacing(run)));
}

/**
 * The run with a loss rate just below its own, and just above. Without these, a port that rounds the loss rate would
 * fit the cause `loss-tie`, which is about a draw that is exactly equal to it.
 */
function nudgeLossRate(run: SimulateRequest): SimulateRequest[] {
  return run.lossRate > 0 ? [1 - 2 ** -45, 1 + 2 ** -45].map((by) => ({ ...run, lossRate: run.lossRate * by })) : [];
}

/** The panel for a fault in this part: generated requests, and variations of the failing one, which is `shown`. */
export function makePanel(shown: Request, part: PartId): Request[] {
  if (shown.name === "simulate") return [...nudgeLossRate(shown), ...makeRuns(shown, part)];
  cache.samplings ??= makeSamplings();
  return cache.samplings.map((sampling) => ({ ...shown, ...sampling }));
}
