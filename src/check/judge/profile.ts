// What is known of a port's draws.
import type { SimulateRequest } from "../../port/request.ts";

/** Go's generator, the port's answer to `random`, or its own delays. */
export type Source = "go" | "offered" | "inferred";

/** It does not change once it is made. */
export interface DrawProfile {
  /** `unknown` where the draws depend on the times, as in an event-driven port. Then only laws apply. */
  readonly source: Source | "unknown";
  /** A run on which the port follows its source. */
  readonly probe: SimulateRequest;
  readonly offersRandom: boolean;
  /** Where the draws are known: the first of some seeds, and the least of a long list. */
  readonly firstDraws: readonly { seed: number; draw: number }[];
  readonly leastDraw?: { seed: number; index: number; draw: number };
  /** The gap between neighbouring values of its generator, at most. 0 for Go's, and 1 where it was not measured. */
  readonly step: number;
  /** Its clock starts below this. */
  readonly clockOrigin: number;
}

/** Times that add without rounding, and on which the usual wrong timeouts and trips give impossible delays. */
export const CALIBRATED = { rttMs: 512, rtoFactor: 3, jitterMs: 128 };
/** So many messages fall into the predicted order by chance at far less than 2^-64. */
export const PROBE_COUNT = 48;
/** Nothing blocks in it, and retransmissions overlap later sends. */
export const PROBE: SimulateRequest = {
  name: "simulate",
  ...CALIBRATED,
  seed: 1,
  lossRate: 0.25,
  count: PROBE_COUNT,
  intervalMs: 2 ** -10,
  streams: PROBE_COUNT,
};

export const UNIDENTIFIED: DrawProfile = {
  source: "unknown",
  probe: PROBE,
  offersRandom: false,
  firstDraws: [],
  step: 1,
  clockOrigin: 0,
};

/** Whether the draws themselves are known, and not just what came of them. */
export function knowsDraws({ source }: DrawProfile): boolean {
  return source === "go" || source === "offered";
}
