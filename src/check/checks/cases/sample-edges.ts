// Edge cases for `percentile`, `mean` and `summarize`: rank boundaries, integer widths and buffer sizes.
import { ulp } from "../../../laws/tolerance.ts";
import { MEAN_GREETING } from "../../../port/greeting.ts";
import type { Request, SamplesRequest } from "../../../port/request.ts";
import type { Settings } from "../../plan/options.ts";
import { seededRng } from "./rng.ts";
import { withNeighbours } from "./run-edges.ts";

/** Returns the integers 1 to `n`, shuffled with `salt` as the seed. */
export function shuffledRange(n: number, salt: number): number[] {
  const { integer } = seededRng(salt);
  const list = [1];
  for (let i = 1; i < n; i++) {
    const other = integer(0, i);
    list.push(list[other] ?? 0);
    list[other] = i + 1;
  }
  return list;
}

/** Returns random samples that look like real delays, with full double precision. */
function randomDelays(length: number, salt: number): number[] {
  const { fraction } = seededRng(salt);
  return Array.from({ length }, () => 30 + 300 * fraction() ** 3);
}

export function percentileRequests(samples: readonly number[], ps: readonly number[]): SamplesRequest[] {
  return ps.map((p) => ({ name: "percentile", samples, p }));
}

export function requestsForSamples(samples: readonly number[], p = 90): SamplesRequest[] {
  return (["percentile", "mean", "summarize"] as const).map((name) => ({ name, samples, p }));
}

/** Returns requests for every integer percentile, and for `p` on both sides of each boundary between two ranks. */
export function rankEdgeRequests({ seed }: Settings): SamplesRequest[] {
  const boundaries = [1, 2, 3, 4, 5, 7, 8, 10].flatMap((n) => {
    const samples = shuffledRange(n, seed);
    const ps = samples.map((rank) => (100 * rank) / n).flatMap((p) => [p, p + ulp(p), p - 3e-7, p + 3e-7, p - 0.4]);
    return percentileRequests(samples, ps).filter(({ p }) => p <= 100);
  });
  const finePs = [1e-300, 1e-9, 0.1, 0.15, 0.5, 0.99, 1, 33.3, 99.5, 99.9, 99.95, 99.99];
  return [
    ...boundaries,
    ...percentileRequests(shuffledRange(100, seed), shuffledRange(100, 1)),
    ...percentileRequests(shuffledRange(1000, seed), finePs),
  ];
}

export function magnitudeRequests(salt: number): SamplesRequest[] {
  const base = randomDelays(150, salt);
  const scaled = [1e-290, 1e-45, 1e-9, 1e-7, 1e-3, 1e3, 1e8, 1e10, 1e17, 1e40, 1e290].map((scale) =>
    base.slice(0, 9).map((x) => x * scale),
  );
  return [
    ...scaled.flatMap((samples) => [samples, samples.map((x) => -x), samples.map((x, i) => (i % 2 ? x : -x))]),
    [0],
    [0, 0, 0, 5],
    [-1, 0, 1],
    [2 ** 31 - 1, 2 ** 31, 1 - 2 ** 31, 2 ** 32 + 1],
    [2 ** 53, 1, 1, 1],
    [...base, 1e12],
    base.map(() => 0.1),
    [1e12, 1e-3, -1e12, 1e-3],
    base.map((x) => 1 + x * 1e-14),
  ].flatMap((samples) => requestsForSamples(samples, 40));
}

export function* sizeEdgeRequests({ seed, depth }: Settings): Generator<SamplesRequest> {
  const limits = depth === "quick" ? [16, 100, 256] : [16, 32, 64, 100, 128, 256, 1000, 1024];
  const long = depth === "quick" ? [] : [4097];
  for (const n of [1, 2, 3, 50, 150, 200, 600, ...withNeighbours(...limits), ...long])
    yield* requestsForSamples(randomDelays(n, seed));
}

export function guardRequests({ seed }: Settings): SamplesRequest[] {
  const outOfRangePs = [0, -1e-9, -1, -50, -100, -1000, 100 + 1e-9, 101, 150, 200, 1000];
  return [
    ...[3, 1, 250].flatMap((n) => percentileRequests(shuffledRange(n, seed), outOfRangePs)),
    ...percentileRequests(shuffledRange(2500, seed), [0, -1, 101]),
    ...requestsForSamples([]),
    ...percentileRequests([], [0, 100, -1, 101]),
  ];
}

/** Returns requests in pairs that differ in one thing. They catch a cache whose key leaves something out. */
export function samplePairs(): Request[] {
  const others = [
    [3, 1, 9],
    [9, 1, 2],
    [3, 9, 2],
    [3, 1],
    [3, 0, 3],
    [3, 1, 2.0001],
  ];
  const pairs = requestsForSamples([3, 1, 2], 50).flatMap((request) => [
    ...others.flatMap((samples) => [request, { ...request, samples }]),
    request,
    { ...request, p: 100 },
  ]);
  // MEAN_GREETING is the first request that a port gets, and there it only tests that enough digits are printed. It is
  // sent again here, so that its value is compared too.
  return [...pairs, MEAN_GREETING];
}
