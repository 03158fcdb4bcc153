import type { SimConfig } from "./config.ts";
import type { Draws } from "./draws.ts";
import { simulateOn } from "./simulate.ts";

/** What chance did to each message. */
export interface Trace {
  /** How many attempts were lost. */
  readonly retries: Float64Array;
  /** The draw that scaled its jitter, or 0 where there is no jitter. */
  readonly jitters: Float64Array;
}

/** Reads the trace off the simulator loop, on two links whose delays are the numbers wanted. */
export function traceOn(draws: () => Draws, config: SimConfig): Trace {
  const jitterMs = config.jitterMs > 0 ? 1 : 0;
  const read = (link: Partial<SimConfig>): Float64Array =>
    simulateOn(draws(), { ...config, intervalMs: 0, ...link }, config.count);
  let jitters: Float64Array | undefined;
  return {
    // A timeout of 1, with a trip and jitter that stay below 1 together.
    retries: read({ rttMs: 0.5, rtoFactor: 2, jitterMs: jitterMs / 2 }).map(Math.floor),
    // Only a run that goes wrong is asked for these.
    get jitters() {
      jitters ??= read({ rttMs: 0, jitterMs });
      return jitters;
    },
  };
}
