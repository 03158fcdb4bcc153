// What is known of a port's draws.
import type { SimulateRequest } from "../../port/request.ts";

/**
 * Where the draws come from that a run's delays are predicted on.
 * - `go`: Go's generator, which the port follows on ordinary requests.
 * - `offered`: the port's answer to `random`, which it spends in Go's order.
 * - `inferred`: another run of the port, off which each message's losses and jitter are read. See infer.ts.
 */
export type DrawSource = "go" | "offered" | "inferred";

/** What the first requests to a port showed. It does not change afterwards. */
export interface DrawProfile {
  /** `unknown` where the draws depend on the times, as in an event-driven port. Then only laws apply. */
  readonly source: DrawSource | "unknown";
  /** A run on which the port's delays were seen to come from that source. */
  readonly probe: SimulateRequest;
  readonly offersRandom: boolean;
  /** Where the draws are known: the first draw of some seeds, and the smallest among many draws of one seed. */
  readonly firstDraws: readonly { seed: number; draw: number }[];
  readonly leastDraw?: { seed: number; index: number; draw: number };
  /** The gap between neighbouring values of its generator, at most. 0 for Go's, and 1 where it was not measured. */
  readonly step: number;
  /** A bound on the time at which the port's clock starts. 0 for a clock that starts at 0. */
  readonly clockOrigin: number;
}

/**
 * Times that add up without rounding. With them, the usual mistakes in the timeout or the trip give delays that no
 * draws could give.
 */
export const CALIBRATION_TIMES = { rttMs: 512, rtoFactor: 3, jitterMs: 128 };
/** The chance that this many delays have the predicted order by luck is far below 2^-64. */
export const PROBE_COUNT = 48;
/**
 * The run that identifies a port's draws. Nothing blocks in it. Its retransmissions fall after later sends, so a port
 * that draws in the order of events gives other delays than one that draws message by message.
 */
export const PROBE: SimulateRequest = {
  name: "simulate",
  ...CALIBRATION_TIMES,
  seed: 1,
  lossRate: 0.25,
  count: PROBE_COUNT,
  intervalMs: 2 ** -10,
  streams: PROBE_COUNT,
};

export const UNKNOWN_PROFILE: DrawProfile = {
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

/** The run in `probe`, with some fields changed. It still has a single stream, or still has one for each message. */
export function probeWith({ probe }: DrawProfile, change: Partial<SimulateRequest>): SimulateRequest {
  return { ...probe, ...change, streams: probe.streams > 1 ? (change.count ?? probe.count) : 1 };
}
