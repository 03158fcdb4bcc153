// The tests of chance, for a port whose draws are not Go's. Each takes its many draws from one seed, since in Go and
// Java the draws of neighbouring seeds are correlated.
import { EDGE_SEEDS } from "../../../laws/arbitraries.ts";
import { withStreamPerMessage } from "../../../laws/law.ts";
import { WARM_UP } from "../../../laws/randomness.ts";
import { goRandom } from "../../../model/go-random.ts";
import type { SimulateRequest } from "../../../port/request.ts";
import type { Case } from "../../judge/case.ts";
import { DEPTHS } from "../../plan/depth.ts";
import type { CaseContext } from "../check.ts";
import { LONGEST_RUN } from "./large.ts";
import { deepestLosses, typicalRuns } from "./run-edges.ts";

const LINKS: Partial<SimulateRequest>[] = [
  { lossRate: 0.37, count: 3000 },
  { lossRate: 0, count: 10_000 },
  { lossRate: 0.99, count: 2000 },
  { lossRate: 0.999, count: 400 },
  { lossRate: 0.9999, count: 150 },
  { lossRate: 0.95, count: 10_000 },
  { lossRate: 0.3, count: 10_000, jitterMs: 400 },
  { lossRate: 0.5, count: 30_000, jitterMs: 0 },
  { lossRate: 0.003, count: 40_000, jitterMs: 0 },
  { lossRate: 0.8, count: 50_000 },
  { lossRate: 0.05, count: 50_000, rttMs: 60, jitterMs: 10, rtoFactor: 2 },
  // These two show a loss rate that is rounded up, or down, to a thousandth.
  { lossRate: 1e-9, count: 50_000, jitterMs: 0 },
  { lossRate: 0.00045, count: 100_000, jitterMs: 0 },
  { lossRate: 0.2, count: 200_000 },
];
const MOST_DEPARTING_SETTINGS = 24;
/**
 * A limit on the attempts of a run near certain loss. It gives way where the port left its usual draws only on a longer
 * run.
 */
const MOST_ATTEMPTS = 4e6;

function randomness(run: SimulateRequest, { settings }: CaseContext): Case {
  const count = Math.min(run.count, DEPTHS[settings.depth].largestSize);
  return { kind: "law", law: "randomness", request: withStreamPerMessage({ ...run, count }) };
}

/**
 * Some of the loss rates, jitters and counts at which the port left its usual draws, spread evenly over the loss rates.
 */
function departingLinks({ seen }: CaseContext): Partial<SimulateRequest>[] {
  const runs = [...seen.departingSettings.values()].sort((a, b) => a.lossRate - b.lossRate);
  const kept = Math.min(runs.length, MOST_DEPARTING_SETTINGS);
  return Array.from({ length: kept }, (_, i) => {
    const { lossRate, jitterMs, count } = runs[Math.round((i * (runs.length - 1)) / Math.max(kept - 1, 1))];
    const affordable = WARM_UP + Math.round(Math.min(20_000, MOST_ATTEMPTS * (1 - lossRate)));
    return { lossRate, count: Math.max(count, affordable), ...(jitterMs > 0 ? {} : { jitterMs: 0 }) };
  });
}

export function linkCases(context: CaseContext): Case[] {
  const { seed, depth } = context.settings;
  // At depth deep, a port on Go's draws is compared on a very long run and at nearly certain loss. Any other port gets
  // tests of chance there instead.
  const deepest = [
    { lossRate: 0.2, count: LONGEST_RUN.deep + 100_000 },
    ...deepestLosses(depth, context.profile).map((lossRate) => ({ lossRate, jitterMs: 0, count: 2 * WARM_UP })),
  ];
  const runs = typicalRuns(seed, [...LINKS, ...(depth === "deep" ? deepest : []), ...departingLinks(context)]);
  return runs.map((run) => randomness(run, context));
}

/** A seed of 0, or a negative one, leaves some generators stuck or out of range. */
export function seedCases(context: CaseContext): Case[] {
  const { seed: salt, allow } = context.settings;
  const changes = [...new Set([...EDGE_SEEDS, ...context.seen.departingSeeds])].map((seed) => ({ seed, count: 1000 }));
  // Seeds from all over int64. Where --allow leaves out odd seeds, they come from 0 to 2^31 instead.
  const generator = goRandom(salt);
  const isNarrow = allow.some((cause) => cause.startsWith("seed-"));
  const spread = (): bigint => (isNarrow ? generator.int63() >> 32n : BigInt.asIntN(64, 2n * generator.int63() + 1n));
  const starts = typicalRuns(0, [{}, { jitterMs: 0 }]).map(
    (run): Case => ({
      kind: "first messages",
      request: withStreamPerMessage({ ...run, lossRate: 0.5, count: WARM_UP }),
      seeds: Array.from({ length: context.settings.depth === "quick" ? 150 : 400 }, spread),
    }),
  );
  return [...typicalRuns(0, changes).map((run) => randomness(run, context)), ...starts];
}

export function orderedCases({ settings }: CaseContext): Case[] {
  const changes = [
    { streams: 2500, count: 10_000, intervalMs: 0.008 },
    { streams: 5000, count: 10_000, intervalMs: 0.001, lossRate: 0 },
    { streams: 5000, count: 20_000, intervalMs: 0.004 },
  ];
  return typicalRuns(settings.seed, changes).map((request) => ({ kind: "law", law: "distribution", request }));
}

export function drawCases({ settings }: CaseContext): Case[] {
  const [{ seed }] = typicalRuns(settings.seed, [{}]);
  const count = Math.min(100_000, DEPTHS[settings.depth].largestSize);
  return [{ kind: "draws", request: { name: "random", seed, count } }];
}
