// Runs aimed at where ports break. Small ones come first, since a hang is reported as it is found.
import { EDGE_SEEDS } from "../../laws/arbitraries.ts";
import { largest, ulp } from "../../laws/tolerance.ts";
import { firstDraws, goRandom } from "../../model/go-random.ts";
import type { Ask } from "../../port/connection.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";

/** Seeds that no integer type or seeding rule treats apart, so that other faults show without them. */
export const ORDINARY_SEEDS = { min: 1, max: 120 };

/** No time here is round, so that fused and regrouped arithmetic shows. */
export const TYPICAL: SimulateRequest = {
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

const PLAIN_RUN = { ...TYPICAL, lossRate: 0, rttMs: 2, rtoFactor: 2, intervalMs: 1, streams: 1 };

/** The least that shows a kept generator, kept streams, or a kept sum. */
export const PLAINEST: readonly Request[] = [
  { ...PLAIN_RUN, jitterMs: 1, count: 1 },
  { ...PLAIN_RUN, jitterMs: 0, count: 2 },
  { name: "percentile", samples: [1, 2], p: 50 },
];

type Change = Partial<SimulateRequest>;

/** Typical runs with these changes. `salt` moves them to other seeds. */
export function typical(salt: number, changes: readonly Change[]): SimulateRequest[] {
  const offset = Math.abs(salt) % ORDINARY_SEEDS.max;
  return changes.map((change, i) => ({ ...TYPICAL, seed: 1 + ((offset + 7 * i) % ORDINARY_SEEDS.max), ...change }));
}

/** The same run with its messages too far apart to block, given its delays. */
export function spaced(run: SimulateRequest, delays: ArrayLike<number>): SimulateRequest {
  return { ...run, intervalMs: Math.min(Math.max(2 * largest(delays), run.intervalMs), 1e290) };
}

export const around = (...sizes: number[]): number[] => sizes.flatMap((size) => [size - 1, size, size + 1]);
const each = (field: keyof SimulateRequest, values: readonly (number | bigint)[], rest: Change = {}): Change[] =>
  values.map((value) => ({ ...rest, [field]: value }));

/** 273 and 607 are the generator's lags, and 304 messages with jitter take just over 607 draws. */
export const COUNTS: Change[] = [
  ...each("count", [1, 2, 3, 4, 5, 100, 304, ...around(8, 16, 32, 64, 128, 256, 273, 512, 607, 1000, 1024)]),
  ...each("count", [2048, 4096, 4097, 8192, 10_000, 10_001, 16_385], { streams: 3 }),
  { count: 32_769, streams: 1, intervalMs: 0.001 },
  { count: 65_536, streams: 16, jitterMs: 0, intervalMs: 2 },
  { count: 100_003, streams: 1, lossRate: 0.05 },
];

/** The interval shrinks as the streams grow, so that messages still block. */
export const STREAMS: Change[] = [
  ...[1, 2, 3, 5, 6, 7, 10, 12, 100, 1000, ...around(4, 8, 16, 32, 64, 128, 256, 1024), 4097].map((streams) => ({
    streams,
    count: 2 * streams + 20,
    intervalMs: 20.3 / streams,
  })),
  ...each("streams", [...around(24, 256, 32_768, 65_536), 65_538, 1_000_000], { intervalMs: 0.1 }),
  { streams: 66_000, count: 70_000, intervalMs: 0.0001 },
];

/** Times on both sides of float32's, int32's and int64's reach, in any unit, and of the limits that TCP puts on them. */
export const TIMES: Change[] = [
  ...[1e-280, 1e-45, 1e-12, 1e-6, 1e-3, 0.1, 10, 1e3, 1e4, 1e6, 1e8, 1e13, 1e18, 1e40, 1e280].map((scale) => ({
    rttMs: 61.7 * scale,
    jitterMs: 10.3 * scale,
    intervalMs: 16.7 * scale,
  })),
  ...[15, 16, 24, 31, 32, 53, 63, 64].flatMap((bits) => [
    { intervalMs: 2 ** bits / 16 },
    { intervalMs: 2 ** bits / 16, rttMs: 2 ** bits / 4, jitterMs: 0, streams: 1 },
  ]),
  ...each("rttMs", [0, 1e-300, 1e-9, 0.5, 1, 3, 61, 1e5]),
  ...each("jitterMs", [0, 1e-300, 1e-9, 1e-4, 0.5, 1, 30.85, 61.7, 200, 1e6]),
  ...each("rtoFactor", [1e-300, 1e-9, 1e-3, 0.5, 0.999, 1, 2, 2.5, 11, 101, 1e6]),
  ...each("intervalMs", [0, 1e-300, 1e-9, 0.5, 1, 1000 / 128, 104.89, 1e4]),
  { rttMs: 0, jitterMs: 0 },
  { rttMs: 0, intervalMs: 0, streams: 1 },
  // Each retransmission lands at the very time of a later message.
  { rttMs: 60, jitterMs: 0, rtoFactor: 2, intervalMs: 120, streams: 1 },
  { lossRate: 0, jitterMs: 0 },
  { lossRate: 0, jitterMs: 100, intervalMs: 1, streams: 1 },
];

export const LOSSES: Change[] = [
  ...each("lossRate", [0, 1e-300, 1e-9, 0.5, 0.75, 0.9, 0.95, 0.99]),
  ...each("lossRate", [0.001, 0.004, 0.01, 0.0125, 0.1234567], { count: 3000 }),
  { lossRate: 0.999, count: 12 },
  { lossRate: 0.9999, count: 4 },
];

/** With Go's draws this loses a message over 2^17 times. A 15-bit generator would never get one through. */
export const DEEPEST_LOSS: Change = { seed: 2, lossRate: 0.99999, count: 2 };

export const GUARDS: Change[] = [
  ...each("streams", [0, -1, -3, -32_768, -(2 ** 31)]),
  ...each("rtoFactor", [0, -1, -2.5, -1e-300, -1e300]),
  ...each("jitterMs", [-1, -10.3, -1e-300, -1e300]),
  { streams: 0, rtoFactor: 0, jitterMs: -1, lossRate: 0.6 },
  { count: 0 },
  { count: 0, streams: 0 },
];

export const SEEDS: Change[] = each("seed", EDGE_SEEDS);

/** A run, then the same with one field changed, for a port that remembers too much. */
export function neighbours(salt: number): SimulateRequest[] {
  const base = { lossRate: 0.5, rttMs: 2, jitterMs: 1, rtoFactor: 2, count: 3, intervalMs: 1, streams: 1 };
  const far: Change[] = [
    { lossRate: 0.9 },
    { rttMs: 4 },
    { jitterMs: 2 },
    { rtoFactor: 3 },
    { count: 2 },
    { intervalMs: 0.5 },
    { streams: 2 },
  ];
  const near: Change[] = [{ rttMs: 2.0001 }, { jitterMs: 1.0001 }, { rtoFactor: 2.0001 }, { intervalMs: 1.0001 }];
  const pairs = (run: SimulateRequest, changes: Change[]) => changes.flatMap((change) => [run, { ...run, ...change }]);
  const [long, ...short] = typical(salt, [{ ...base, count: 1000 }, base, base, base, base]);
  return [
    ...short.flatMap((run) => pairs(run, [...far, { seed: Number(run.seed) + 1 }, ...near])),
    ...pairs(long, [{ lossRate: 0.504 }, { count: 3 }]),
  ];
}

/** Loss rates equal to a draw, and just above one. `ask` is given for a port that has its own draws. */
export async function ties(salt: number, ask?: Ask): Promise<SimulateRequest[]> {
  const DRAWS = 20_000;
  const drawsOf = (seed: number | bigint, count: number) =>
    ask?.({ name: "random", seed, count }) ?? firstDraws(seed, count);
  const [long, ...short] = typical(salt, [
    { jitterMs: 0 },
    ...Array.from({ length: 40 }, (_, i) => ({ count: 2, jitterMs: i % 2 })),
  ]);
  const [many, ...firsts] = await Promise.all([
    drawsOf(long.seed, DRAWS),
    ...short.map(({ seed }) => drawsOf(seed, 1)),
  ]);
  const cases = short.flatMap((run, i) => {
    const [draw] = firsts[i];
    // A port that cuts Go's bits where Go rounds them is close, so the tie must be one for it too.
    const survivesCut = ask !== undefined || Number(goRandom(run.seed).int63() >> 10n) / 2 ** 53 === draw;
    return draw > 2 ** -10
      ? [{ ...run, lossRate: draw + ulp(draw) }, ...(survivesCut ? [{ ...run, lossRate: draw }] : [])]
      : [];
  });
  // The least loss rate at which this seed loses anything.
  const least = many.reduce((a, b) => Math.min(a, b));
  const rare = { ...long, lossRate: least + 2 ** -50, count: many.indexOf(least) + 1 };
  return [...cases, rare].filter(({ lossRate }) => lossRate >= 0 && lossRate < 0.999);
}
