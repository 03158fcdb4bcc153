// Cases for the statistical tests, which check a port whose random draws are not Go's. Most use a long run on one seed
// instead of short runs on many, since consecutive seeds give correlated draws in Go and Java.
import { EDGE_SEEDS } from "../../../laws/arbitraries.ts";
import { withStreamPerMessage } from "../../../laws/law.ts";
import { WARM_UP } from "../../../laws/randomness.ts";
import { goRandom } from "../../../model/go-random.ts";
import type { SimulateRequest } from "../../../port/request.ts";
import type { Case } from "../../judge/case.ts";
import { DEPTHS } from "../../plan/depth.ts";
import type { CaseContext } from "../check.ts";
import { LONGEST_RUN } from "./large.ts";
import { extremeLossRates, typicalRuns } from "./run-edges.ts";

/** The link settings to test, as changes to TYPICAL_RUN. */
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
  // These two catch a port that rounds the loss rate up, or down, to a thousandth.
  { lossRate: 1e-9, count: 50_000, jitterMs: 0 },
  { lossRate: 0.00045, count: 100_000, jitterMs: 0 },
  { lossRate: 0.2, count: 200_000 },
];
const MAX_DEPARTURE_LINKS = 24;
/**
 * Roughly the most send attempts in a run of `departureLinks`, which matters at loss rates near 1. Such a run is never
 * shorter than the one that it is based on, even if it then exceeds this limit.
 */
const MAX_ATTEMPTS = 4e6;

function toRandomnessCase(run: SimulateRequest, { settings }: CaseContext): Case {
  const count = Math.min(run.count, DEPTHS[settings.depth].largestSize);
  return { kind: "law", law: "randomness", request: withStreamPerMessage({ ...run, count }) };
}

/**
 * Returns a sample of the link settings that caused a departure: the port stopped following its identified generator.
 * For example, a port may match Go's draws except at a loss rate of 0. The sample is spread evenly over the loss rates.
 */
function departureLinks({ seen }: CaseContext): Partial<SimulateRequest>[] {
  const runs = [...seen.departingSettings.values()].sort((a, b) => a.lossRate - b.lossRate);
  const sampleSize = Math.min(runs.length, MAX_DEPARTURE_LINKS);
  return Array.from({ length: sampleSize }, (_, i) => {
    const { lossRate, jitterMs, count } = runs[Math.round((i * (runs.length - 1)) / Math.max(sampleSize - 1, 1))];
    const budgetCount = WARM_UP + Math.round(Math.min(20_000, MAX_ATTEMPTS * (1 - lossRate)));
    return { lossRate, count: Math.max(count, budgetCount), ...(jitterMs > 0 ? {} : { jitterMs: 0 }) };
  });
}

export function linkCases(context: CaseContext): Case[] {
  const { seed, depth } = context.settings;
  // At depth deep, a port with Go's draws is compared on a very long run and at loss rates near 1. Any other port gets
  // statistical tests on such runs instead.
  const deepLinks = [
    { lossRate: 0.2, count: LONGEST_RUN.deep + 100_000 },
    ...extremeLossRates(depth, context.profile).map((lossRate) => ({ lossRate, jitterMs: 0, count: 2 * WARM_UP })),
  ];
  const runs = typicalRuns(seed, [...LINKS, ...(depth === "deep" ? deepLinks : []), ...departureLinks(context)]);
  return runs.map((run) => toRandomnessCase(run, context));
}

/** Returns cases that test the generator on many seeds. A zero or negative seed leaves some generators stuck. */
export function seedCases(context: CaseContext): Case[] {
  const { seed: salt, allow } = context.settings;
  const changes = [...new Set([...EDGE_SEEDS, ...context.seen.departingSeeds])].map((seed) => ({ seed, count: 1000 }));
  // Draw seeds from all of int64, or from 0 to 2^31 if --allow excuses a bug with negative or wide seeds.
  const generator = goRandom(salt);
  const isNarrow = allow.some((cause) => cause.startsWith("seed-"));
  const drawSeed = (): bigint => (isNarrow ? generator.int63() >> 32n : BigInt.asIntN(64, 2n * generator.int63() + 1n));
  const startCases = typicalRuns(0, [{}, { jitterMs: 0 }]).map(
    (run): Case => ({
      kind: "first messages",
      request: withStreamPerMessage({ ...run, lossRate: 0.5, count: WARM_UP }),
      seeds: Array.from({ length: context.settings.depth === "quick" ? 150 : 400 }, drawSeed),
    }),
  );
  return [...typicalRuns(0, changes).map((run) => toRandomnessCase(run, context)), ...startCases];
}

/** Returns cases in which messages wait for each other, to test the distribution of the resulting delays. */
export function distributionCases({ settings }: CaseContext): Case[] {
  const changes = [
    { streams: 2500, count: 10_000, intervalMs: 0.008 },
    { streams: 5000, count: 10_000, intervalMs: 0.001, lossRate: 0 },
    { streams: 5000, count: 20_000, intervalMs: 0.004 },
  ];
  return typicalRuns(settings.seed, changes).map((request) => ({ kind: "law", law: "distribution", request }));
}

/** Returns a case that tests whether the port's answers to `random` are uniform. */
export function drawCases({ settings }: CaseContext): Case[] {
  const [{ seed }] = typicalRuns(settings.seed, [{}]);
  const count = Math.min(100_000, DEPTHS[settings.depth].largestSize);
  return [{ kind: "draws", request: { name: "random", seed, count } }];
}
