// What holcheck knows about a port's random draws, and the run that it sends to find that out.
import type { SimulateRequest } from "../../port/request.ts";

/**
 * Where holcheck gets the draws from which it predicts a port's delays.
 * - `go`: Go's generator, which the port matches on ordinary requests.
 * - `reported`: the port's answer to a `random` request. The port consumes those draws in the same order as Go.
 * - `inferred`: a second run of the port, whose delays reveal each message's losses and jitter. See infer.ts.
 */
export type DrawSource = "go" | "reported" | "inferred";

/** What identify.ts found out about a port before the checks. It does not change afterwards. */
export interface DrawProfile {
  /**
   * It is "unknown" if no source fits, as in an event-driven port whose order of draws depends on the times. Only the
   * laws can test such a port's runs.
   */
  readonly source: DrawSource | "unknown";
  /** A run on which the port's delays were seen to come from that source. */
  readonly probe: SimulateRequest;
  /** Whether the port answers `random` requests. */
  readonly offersRandom: boolean;
  /** The first draw of some seeds. It is empty unless the source is "go" or "reported". */
  readonly firstDraws: readonly { seed: number; draw: number }[];
  /** The smallest among many draws of one seed. It too needs the source "go" or "reported". */
  readonly leastDraw?: { seed: number; index: number; draw: number };
  /** An upper bound on the resolution of the port's generator, such as 2^-32. It is 0 for Go's, and 1 if unmeasured. */
  readonly resolution: number;
  /** A bound on the time at which the port's clock starts, such as a Unix time. It is 0 if the clock starts at 0. */
  readonly clockOrigin: number;
}

/**
 * The times for runs that reveal a port's draws. They add up without rounding, and are chosen so that the common
 * mistakes in the timeout or the one-way time cannot be mistaken for other draws.
 */
export const CALIBRATION_TIMES = { rttMs: 512, rtoFactor: 3, jitterMs: 128 };
/**
 * How many messages `PROBE` has. The chance that this many delays match a predicted order by luck is far below 2^-64.
 */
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
  resolution: 1,
  clockOrigin: 0,
};

/** Whether holcheck can list the port's raw draws, and not just infer losses and jitter from its delays. */
export function knowsDraws({ source }: DrawProfile): boolean {
  return source === "go" || source === "reported";
}

/** Returns the profile's `probe` run with some fields changed. If it had one stream for each message, it still does. */
export function probeWith({ probe }: DrawProfile, change: Partial<SimulateRequest>): SimulateRequest {
  return { ...probe, ...change, streams: probe.streams > 1 ? (change.count ?? probe.count) : 1 };
}
