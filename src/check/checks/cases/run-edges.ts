// Edge cases for `simulate`: integer widths, buffer sizes, and loss rates equal to a draw. Small runs come first.
import { ulp } from "../../../laws/tolerance.ts";
import type { SimulateRequest } from "../../../port/request.ts";
import type { DrawProfile } from "../../judge/profile.ts";
import { ordinarySeed } from "../../judge/seeds.ts";
import { THRESHOLD_ROUNDING } from "../../judge/threshold.ts";
import type { Settings } from "../../plan/options.ts";
import type { Depth } from "../../report.ts";

/** The run that the edge cases vary. No time is round, so that fused or reordered arithmetic changes the delays. */
export const TYPICAL_RUN: SimulateRequest = {
  name: "simulate",
  seed: 1,
  lossRate: 0.3,
  rttMs: 61.7,
  jitterMs: 10.3,
  rtoFactor: 1.7,
  count: 24,
  intervalMs: 16.7,
  streams: 2,
};

/** Seeds for which Go's first draw is below 10^-7 (near 10^-9 for the last), so that a tiny loss rate has an effect. */
export const TINY_DRAW_SEEDS = [10_421_913, 10_598_924, 29_900_355, 30_804_062, 48_258_870, 65_141_359, 491_681_445];

type Change = Partial<SimulateRequest>;

/** Returns TYPICAL_RUN with each change applied, each on its own seed. `salt` picks which seeds. */
export function typicalRuns(salt: number, changes: readonly Change[]): SimulateRequest[] {
  return changes.map((change, i) => ({ ...TYPICAL_RUN, seed: ordinarySeed(salt, i), ...change }));
}

export const withNeighbours = (...sizes: number[]): number[] => sizes.flatMap((size) => [size - 1, size, size + 1]);
export const varyField = (
  field: keyof SimulateRequest,
  values: readonly (number | bigint)[],
  rest: Change = {},
): Change[] => values.map((value) => ({ ...rest, [field]: value }));

/**
 * Returns runs with boundary message counts. 273 and 607 are the lags of Go's lagged Fibonacci generator, and 304
 * messages with jitter take at least 608 draws, one more than the generator's 607 words of state.
 */
export function countEdgeRuns({ seed, depth }: Settings): SimulateRequest[] {
  const limits = depth === "quick" ? [64, 256, 607] : [8, 16, 32, 64, 128, 256, 273, 512, 607, 1000, 1024];
  return typicalRuns(seed, [
    ...varyField("count", [1, 2, 3, 4, 5, 100, 304, ...withNeighbours(...limits)]),
    ...varyField("count", depth === "quick" ? [] : [2048, 4096, 4097, 8192], { streams: 3 }),
  ]);
}

/** Returns runs with boundary stream counts. The interval shrinks as the streams grow, so that messages still block. */
export function streamEdgeRuns({ seed, depth }: Settings): SimulateRequest[] {
  const large = depth === "quick" ? [1025] : [1000, ...withNeighbours(1024), 4097];
  const streamCounts = [1, 2, 3, 5, 6, 7, 10, 12, 100, ...withNeighbours(4, 8, 16, 32, 64, 128, 256), ...large];
  return typicalRuns(seed, [
    ...streamCounts.map((streams) => ({ streams, count: 2 * streams + 20, intervalMs: 20.3 / streams })),
    ...varyField("streams", [...withNeighbours(24, 256, 32_768, 65_536), 65_538, 1_000_000], { intervalMs: 0.1 }),
    { streams: 66_000, count: 66_500, intervalMs: 0.0001, jitterMs: 0 },
  ]);
}

/**
 * Times on both sides of the limits of float32, int32 and int64, in any unit, and of the limits that TCP puts on its
 * timeouts.
 */
const TIME_EDGES: Change[] = [
  ...[1e-280, 1e-45, 1e-12, 1e-7, 1e-3, 0.1, 10, 1e3, 1e4, 1e6, 1e8, 2e9, 1e13, 1e18, 1e40, 1e280].map((scale) => ({
    rttMs: 61.7 * scale,
    jitterMs: 10.3 * scale,
    intervalMs: 16.7 * scale,
  })),
  ...[15, 16, 24, 31, 32, 41, 53, 63, 64].flatMap((bits) => [
    { intervalMs: 2 ** bits / 16 },
    { intervalMs: 2 ** bits / 16, rttMs: 2 ** bits / 4, jitterMs: 0, streams: 1 },
  ]),
  ...varyField("rttMs", [0, 1e-300, 1e-9, 1e-6, 0.5, 1, 3, 61, 1e5]),
  ...varyField("jitterMs", [0, 1e-300, 1e-9, 1e-6, 1e-4, 0.5, 1, 30.85, 61.7, 200, 1e6]),
  ...varyField("rtoFactor", [1e-300, 1e-9, 1e-6, 1e-3, 0.5, 0.999, 1, 2, 2.5, 11, 101, 1e6]),
  ...varyField("intervalMs", [0, 1e-300, 1e-9, 1e-6, 0.5, 1, 1000 / 128, 104.89, 1e4]),
  { rttMs: 0, jitterMs: 0 },
  { rttMs: 0, intervalMs: 0, streams: 1 },
  // Each retransmission lands at the very time of a later message.
  { rttMs: 60, jitterMs: 0, rtoFactor: 2, intervalMs: 120, streams: 1 },
  { lossRate: 0, jitterMs: 0 },
  { lossRate: 0, jitterMs: 100, intervalMs: 1, streams: 1 },
];

export const timeEdgeRuns = ({ seed }: Settings): SimulateRequest[] => typicalRuns(seed, TIME_EDGES);

/**
 * Returns loss rates so near 1 that, with Go's draws, one message is lost over 2^17 times, or over 10^6 times. A rate
 * is left out if the port's generator has too few bits ever to draw above it, since the port would loop forever.
 */
export function extremeLossRates(depth: Depth, { source, resolution }: DrawProfile): number[] {
  const rates = { quick: [], normal: source === "go" ? [0.99999] : [], deep: [0.99999, 0.9999995] }[depth];
  return rates.filter((rate) => 4 * resolution <= 1 - rate);
}

export function lossEdgeRuns({ seed, depth }: Settings, profile: DrawProfile): SimulateRequest[] {
  return typicalRuns(seed, [
    ...varyField("lossRate", [0, 1e-300, 1e-9, 0.5, 0.75, 0.9, 0.95, 0.99]),
    { seed: TINY_DRAW_SEEDS.at(-1), lossRate: 2e-9 },
    ...varyField("lossRate", [0.001, 0.004, 0.01, 0.0125, 0.1234567], { count: depth === "quick" ? 1000 : 3000 }),
    { lossRate: 0.999, count: 12 },
    { lossRate: 0.9999, count: 4 },
    ...varyField("lossRate", extremeLossRates(depth, profile), { seed: 2, count: 2 }),
  ]);
}

/** Returns pairs of runs that differ in one field. They catch a cache whose key leaves out a field. */
export function runPairs({ seed, depth }: Settings): SimulateRequest[][] {
  const base = { lossRate: 0.5, rttMs: 2, jitterMs: 1, rtoFactor: 2, count: 3, intervalMs: 1, streams: 1 };
  const far = { lossRate: 0.9, rttMs: 4, jitterMs: 2, rtoFactor: 3, count: 2, intervalMs: 0.5, streams: 2 };
  const near = { rttMs: 2.0001, jitterMs: 1.0001, rtoFactor: 2.0001, intervalMs: 1.0001 };
  const pairPerField = (run: SimulateRequest, values: Change): SimulateRequest[][] =>
    Object.entries(values).map(([field, value]) => [run, { ...run, [field]: value }]);
  const [toLengthen, ...others] = typicalRuns(seed, Array(depth === "quick" ? 3 : 5).fill(base));
  return [
    ...others.flatMap((run) => [far, { seed: Number(run.seed) + 1 }, near].flatMap((one) => pairPerField(run, one))),
    ...pairPerField({ ...toLengthen, count: 1000 }, { lossRate: 0.504, count: 3 }),
  ];
}

/**
 * Returns runs whose loss rate is just below or just above their first draw. If the port has Go's draws, the rates
 * include the draw itself and the next double, which tells `<` from `<=`.
 */
export function tieRuns(_: Settings, { source, firstDraws, leastDraw, resolution }: DrawProfile): SimulateRequest[] {
  const cases = firstDraws.flatMap(({ seed, draw }, i) => {
    const run = { ...TYPICAL_RUN, seed, count: 2, jitterMs: i % 2 };
    // A port with its own generator may be off by one `resolution` (the gap between its possible draws), so stay two
    // away.
    const gap = Math.max(2 * resolution, 2 * ulp(draw), 2 ** -52);
    // If the rate is within rounding of the draw, a port may count a loss or not. So also test a rate just outside that
    // margin: above the draw for some seeds, and below it for others.
    const decisiveRate = draw + (i % 4 < 2 ? 4 : -4) * THRESHOLD_ROUNDING;
    const lossRates = source === "go" ? [draw + ulp(draw), draw, draw - gap, decisiveRate] : [draw + gap, draw - gap];
    return draw > 2 ** -10 ? lossRates.map((lossRate) => ({ ...run, lossRate })) : [];
  });
  if (leastDraw) {
    // Just above the smallest draw of this seed, so that only that draw is a loss.
    const lossRate = leastDraw.draw + Math.max(2 * resolution, 2 * THRESHOLD_ROUNDING);
    cases.push({ ...TYPICAL_RUN, seed: leastDraw.seed, jitterMs: 0, count: leastDraw.index + 1, lossRate });
  }
  return cases.filter((run) => run.lossRate >= 0 && run.lossRate < 0.999);
}
