// Long runs for a port with its own draws. Each uses one seed: neighbouring seeds are correlated in Go and in Java.
import { EDGE_SEEDS } from "../../laws/arbitraries.ts";
import { alone } from "../../laws/law.ts";
import type { SimulateRequest } from "../../port/request.ts";
import { typical } from "./runs.ts";

const MOST_DEPARTING_SEEDS = 8;

export function linkRuns(salt: number): SimulateRequest[] {
  return typical(salt, [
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
    { lossRate: 0.2, count: 200_000 },
  ]).map(alone);
}

/** A seed of 0, or a negative one, leaves some generators stuck or out of range. */
export function seedRuns(departing: readonly bigint[]): SimulateRequest[] {
  const seeds = new Set([...EDGE_SEEDS, ...departing.slice(0, MOST_DEPARTING_SEEDS)]);
  return typical(
    0,
    [...seeds].map((seed) => ({ seed, count: 1000 })),
  ).map(alone);
}

export function orderedRuns(salt: number): SimulateRequest[] {
  return typical(salt, [
    { streams: 5000, count: 20_000, intervalMs: 0.004 },
    { streams: 5000, count: 10_000, intervalMs: 0.001, lossRate: 0 },
  ]);
}
