// Samples aimed at where ports break.
import { ulp } from "../../laws/tolerance.ts";
import { firstDraws } from "../../model/go-random.ts";
import type { SamplesRequest } from "../../port/request.ts";
import { around } from "./runs.ts";

/** 1 to n, in an order that depends on the salt. */
function shuffled(n: number, salt: number): number[] {
  const draws = firstDraws(salt, n);
  return Array.from(draws, (_, i) => i + 1).sort((a, b) => draws[a - 1] - draws[b - 1]);
}

/** Numbers like delays, each of 17 digits. */
function delays(n: number, salt: number): number[] {
  return Array.from(firstDraws(salt, n), (draw) => 30 + 300 * draw ** 3);
}

export function percentiles(samples: readonly number[], ps: readonly number[]): SamplesRequest[] {
  return ps.map((p) => ({ name: "percentile", samples, p }));
}

export function everyRequest(samples: readonly number[], p = 90): SamplesRequest[] {
  return (["percentile", "mean", "summarize"] as const).map((name) => ({ name, samples, p }));
}

/** Each whole p, and both sides of the step between two ranks. */
export function ranks(salt: number): SamplesRequest[] {
  const steps = [1, 2, 3, 4, 5, 7, 8, 10].flatMap((n) => {
    const samples = shuffled(n, salt);
    const ps = samples.map((rank) => (100 * rank) / n).flatMap((p) => [p, p - 1e-11, p + 1e-11, p + ulp(p), p - 0.4]);
    return percentiles(
      samples,
      ps.filter((p) => p <= 100),
    );
  });
  return [
    ...steps,
    ...percentiles(shuffled(100, salt), shuffled(100, 1)),
    ...percentiles(shuffled(1000, salt), [1e-300, 1e-9, 0.1, 0.15, 0.5, 0.99, 1, 33.3, 99.5, 99.9, 99.95, 99.99]),
  ];
}

export function shapes(salt: number): SamplesRequest[] {
  const base = delays(150, salt);
  const scaled = [1e-290, 1e-45, 1e-9, 1e-3, 1e3, 1e8, 1e17, 1e40, 1e290].map((scale) =>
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
    base.toSorted((a, b) => a - b),
    base.toSorted((a, b) => b - a),
    base.map(() => 0.1),
    base.map((x) => Math.round(x / 100)),
    base.map((x) => 1 + x * 1e-14),
  ].flatMap((samples) => everyRequest(samples, 40));
}

/** The last line is 2.5 MB long. */
export function sizes(salt: number): SamplesRequest[] {
  return [
    ...[1, 2, 3, 50, 150, 200, 600, ...around(16, 32, 64, 100, 128, 256, 1000, 1024), 4096, 4097, 10_001].flatMap((n) =>
      everyRequest(delays(n, salt)),
    ),
    ...everyRequest(shuffled(70_000, salt), 99.9),
    { name: "summarize", samples: delays(131_100, salt), p: 50 },
  ];
}

export function sampleGuards(salt: number): SamplesRequest[] {
  const outside = [0, -1e-9, -1, -50, -100, -1000, 100 + 1e-9, 101, 150, 200, 1000];
  return [
    ...[3, 1, 250].flatMap((n) => percentiles(shuffled(n, salt), outside)),
    ...everyRequest([]),
    ...percentiles([], [0, 100, -1, 101]),
  ];
}

/** Samples, then the same with one thing changed, for a port that remembers too much. */
export function sampleNeighbours(): SamplesRequest[] {
  const others = [
    [3, 1, 9],
    [9, 1, 2],
    [3, 9, 2],
    [3, 1],
    [3, 0, 3],
    [3, 1, 2.0001],
  ];
  return everyRequest([3, 1, 2], 50).flatMap((request) => [
    ...others.flatMap((samples) => [request, { ...request, samples }]),
    request,
    { ...request, p: 100 },
  ]);
}
