// Requests for `simulate`. Each input is split into classes (kinds of value, such as "heavy" loss), and the runs cover
// combinations of those classes. Many bugs need two or three conditions at once, such as a fast path for no loss on
// many streams. Seeds are chosen so that, with Go's draws, a run really loses and blocks messages if its classes allow.
import { likelyEnd, WORKING_RANGE } from "../../../laws/range.ts";
import { rtoOf } from "../../../model/config.ts";
import { simulate } from "../../../model/simulate.ts";
import type { SimulateRequest } from "../../../port/request.ts";
import { ORDINARY_SEEDS } from "../../judge/seeds.ts";
import type { Settings } from "../../plan/options.ts";
import type { Depth } from "../../report.ts";
import { coveringRows, type Row, STRENGTH } from "./covering.ts";
import { createRng, type Rng, seededRng } from "./rng.ts";
import { TINY_DRAW_SEEDS, TYPICAL_RUN, typicalRuns, varyField } from "./run-edges.ts";

/**
 * The classes (ranges of values) of each input. A row picks one class for each input, and becomes one run. "Far below",
 * "near" and "far above" compare the jitter or the interval with the one-way time and the timeout. `clock` scales all
 * times up or down. The costly counts are listed first, so that `coveringRows` uses them least often.
 */
export const RUN_CLASSES = {
  count: ["thousands", "hundreds", "tens", "a few"],
  loss: ["none", "tiny", "light", "heavy", "nearly 1"],
  jitter: ["none", "far below", "near", "far above"],
  interval: ["none", "far below", "near", "far above"],
  streams: ["one", "a few", "many", "one each or more"],
  factor: ["below 1", "usual", "large"],
  clock: ["small", "usual", "large"],
  times: ["whole", "fractional"],
} as const;
export type RunRow = Row<typeof RUN_CLASSES>;

const COUNTS = { thousands: [4097, 4400], hundreds: [130, 520], tens: [10, 60], "a few": [2, 4] } as const;
/** Roughly the most send attempts in a run whose loss rate is near 1. */
const MAX_ATTEMPTS = 60_000;
/** The message counts of `bulkRuns`. Runs this long are too slow to try with every combination of classes. */
const BULK_COUNTS: Record<Depth, number[]> = {
  quick: [10_000],
  normal: [10_001, 10_001, 16_400, 20_001, 32_800],
  deep: [10_001, 16_400, 32_800, 66_000, 100_003, ...Array(25).fill(131_200), 2 ** 18 + 50, 2 ** 19 + 50],
};

type OutOfRangeGenerator = (rng: Rng) => Partial<SimulateRequest>;
/**
 * Generators of out-of-range values, which the reference replaces with a default (its "guards"). Streams come last,
 * since a port without that guard usually crashes, which ends the check.
 */
const GUARDED_VALUES: OutOfRangeGenerator[] = [
  ({ fraction, between }) => ({ rtoFactor: fraction() < 0.5 ? 0 : -between(0.1, 5) }),
  ({ between }) => ({ jitterMs: -between(0.1, 50) }),
  ({ fraction, integer }) => ({ streams: fraction() < 0.5 ? 0 : -integer(1, 100) }),
];

/** Returns a run of `count` messages with random values from the row's classes. Its seed and scale are set later. */
function generateLink(row: RunRow, { between, integer }: Rng, count: number): SimulateRequest {
  const streams = {
    one: 1,
    "a few": integer(2, Math.max(Math.min(7, count - 1), 2)),
    many: integer(64, Math.max(Math.min(count / 2, 300), 65)),
    "one each or more": count + integer(0, 1) * integer(1, 1000),
  }[row.streams];
  const rttMs = between(20, 200);
  const rtoFactor = { "below 1": between(0.3, 0.9), usual: between(1.5, 3), large: between(10, 30) }[row.factor];
  const trip = rttMs / 2;
  const timesByClass = (farBelow: number): Record<RunRow["jitter"], number> => ({
    none: 0,
    "far below": farBelow * between(0.3, 1),
    near: trip * between(0.5, 2),
    "far above": Math.max(trip, rtoFactor * rttMs) * between(30, 100),
  });
  const lossRate = {
    none: 0,
    tiny: between(1e-7, 9e-7),
    light: between(0.02, 0.1),
    heavy: between(0.3, 0.8),
    "nearly 1": 1 - Math.min(Math.max(between(0.002, 0.02), count / MAX_ATTEMPTS), 0.09),
  }[row.loss];
  const jitterMs = timesByClass(trip / 30)[row.jitter];
  // With a "far below" interval, one message on every stream takes less time than even a "far below" jitter. So jitter
  // alone can reorder a stream's messages.
  const intervalMs = timesByClass(trip / (300 * Math.min(streams, count)))[row.interval];
  return { ...TYPICAL_RUN, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams };
}

/** Scales all of the run's times to fit `row.clock`, and rounds them to integers if `row.times` is "whole". */
function scaleTimes(run: SimulateRequest, row: RunRow, { between }: Rng): SimulateRequest {
  const shortest = Math.min(...[run.rttMs, run.jitterMs, run.intervalMs, rtoOf(run)].filter((time) => time > 0));
  const targetScale = {
    small: (WORKING_RANGE.least * between(2, 9)) / shortest,
    usual: 1,
    large: (WORKING_RANGE.most * 10 ** -between(0.5, 3)) / likelyEnd(run),
  }[row.clock];
  const isWhole = row.times === "whole";
  const scale = isWhole ? Math.max(targetScale, 1 / shortest) : targetScale;
  const scaled = (time: number): number => (isWhole ? Math.round(time * scale) : time * scale);
  const rtoFactor = isWhole && run.rtoFactor > 1 ? Math.round(run.rtoFactor) : run.rtoFactor;
  const [rttMs, jitterMs, intervalMs] = [run.rttMs, run.jitterMs, run.intervalMs].map(scaled);
  return { ...run, rttMs, jitterMs, intervalMs, rtoFactor };
}

/** Whether a timeout or jitter can carry a message past the next one on its stream. */
export function canBlock(run: SimulateRequest): boolean {
  const streams = Math.max(run.streams, 1);
  const timeouts = run.lossRate > 0 ? 1 / (1 - run.lossRate) : 0;
  return run.count > streams && Math.max(timeouts * rtoOf(run), run.jitterMs) > 2 * streams * run.intervalMs;
}

/** Whether, with Go's draws, the run loses an attempt (if it has loss) and blocks a message (if `canBlock`). */
export function losesAndBlocks(run: SimulateRequest): boolean {
  const lossProbe = { ...run, rttMs: 2, rtoFactor: 2, jitterMs: run.jitterMs > 0 ? 1 : 0, intervalMs: 0 };
  if (run.lossRate > 0 && !simulate(lossProbe, run.count).some((delay) => delay > 4)) return false;
  if (!canBlock(run)) return true;
  const unblocked = simulate(run, run.count);
  return simulate(run, run.streams).some((delay, i) => delay > unblocked[i]);
}

/** Returns the run with a seed that makes it pass `losesAndBlocks`, or with the last seed tried if none does. */
function withEventfulSeed(run: SimulateRequest, { integer }: Rng): SimulateRequest {
  const first = integer(0, ORDINARY_SEEDS.max);
  const isTiny = run.lossRate > 0 && run.lossRate < 1e-6;
  const tries = isTiny ? TINY_DRAW_SEEDS.length : ORDINARY_SEEDS.max;
  let seeded = run;
  for (let i = first; i < first + tries; i++) {
    seeded = { ...run, seed: isTiny ? TINY_DRAW_SEEDS[i % tries] : 1 + (i % tries) };
    if (losesAndBlocks(seeded)) break;
  }
  return seeded;
}

function generateRun(
  row: RunRow,
  rng: Rng,
  guards: OutOfRangeGenerator[] = [],
  count = rng.integer(COUNTS[row.count][0], COUNTS[row.count][1]),
): SimulateRequest {
  const run = scaleTimes(generateLink(row, rng, count), row, rng);
  return withEventfulSeed(Object.assign(run, ...guards.map((guard) => guard(rng))), rng);
}

/** Whether a typical run of this row can block. Such rows are preferred, since only they can show an ordering bug. */
function rowCanBlock(row: RunRow, count: number = COUNTS[row.count][1]): boolean {
  const midpointRng = createRng(() => 0.5);
  return canBlock(generateLink(row, midpointRng, count));
}

/**
 * Returns `coveringRows`, shortest runs first. A run that hangs is never shrunk, so the first to hang should be small.
 */
function sortedRows(strength: number, rng: Rng): RunRow[] {
  const rows = coveringRows(RUN_CLASSES, strength, rng.fraction, rowCanBlock);
  return rows.toSorted((a, b) => COUNTS[a.count][0] - COUNTS[b.count][0]);
}

export function* combinedRuns({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SimulateRequest> {
  const rng = seededRng(seed);
  for (const row of sortedRows(STRENGTH[depth], rng)) yield generateRun(row, rng);
}

/**
 * Yields runs with out-of-range values. Each of GUARDED_VALUES is tried with every pair of classes of the other inputs
 * (every single class at depth quick). Then all three are tried together, with every single class.
 */
export function* guardedRuns({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SimulateRequest> {
  const rng = seededRng(seed);
  const [factor, jitter, streams] = GUARDED_VALUES;
  const runsWithGuards = (strength: number, ...guards: OutOfRangeGenerator[]): SimulateRequest[] =>
    sortedRows(strength, rng).map((row) => generateRun(row, rng, guards));
  const strength = STRENGTH[depth] - 1;
  yield* typicalRuns(seed, varyField("rtoFactor", [0, -1, -1e-6, -1e12, -1e-300, -1e300]));
  yield* typicalRuns(seed, varyField("jitterMs", [-1, -1e-6, -1e12, -1e-300, -1e300]));
  yield* runsWithGuards(strength, factor);
  yield* runsWithGuards(strength, jitter);
  yield* typicalRuns(seed, [{ count: 0 }]);
  yield* typicalRuns(seed, varyField("streams", [0, -1, -32_768, -(2 ** 31)]));
  yield* runsWithGuards(strength, streams);
  yield* runsWithGuards(1, factor, jitter, streams);
  yield* typicalRuns(seed, [{ count: 0, streams: 0 }]);
}

export function* bulkRuns({ seed, depth }: Pick<Settings, "seed" | "depth">): Generator<SimulateRequest> {
  const rng = seededRng(seed);
  // Leave out loss near 1, which would cost ten times as much as any other class.
  const classes = { ...RUN_CLASSES, count: ["thousands"], loss: ["none", "tiny", "light", "heavy"] } as const;
  const rows = coveringRows(classes, depth === "deep" ? 2 : 1, rng.fraction, (row) => rowCanBlock(row, 10_000));
  for (const [i, count] of BULK_COUNTS[depth].entries()) yield generateRun(rows[i % rows.length], rng, [], count);
}
