import type { SimConfig } from "./config.ts";
import type { Draws } from "./draws.ts";
import { simulateOn } from "./simulate.ts";

/** The random outcomes of a run, with one entry for each message. */
export interface Trace {
  /** How many attempts were lost. */
  readonly retries: Float64Array;
  /** The draw in [0, 1) that scaled the message's jitter, or 0 if the run has no jitter. */
  readonly jitters: Float64Array;
}

/**
 * Returns the trace of a run. It simulates the same draws with a stream for each message, and with times chosen so that
 * each delay equals the value to be traced. `draws` must return a fresh source on each call.
 */
export function traceOn(draws: () => Draws, config: SimConfig): Trace {
  const jitterMs = config.jitterMs > 0 ? 1 : 0;
  const simulateWith = (link: Partial<SimConfig>): Float64Array =>
    simulateOn(draws(), { ...config, intervalMs: 0, ...link }, config.count);
  let jitters: Float64Array | undefined;
  return {
    // Each loss adds 1, and the trip and jitter together add less than 1. So a delay's floor is the number of losses.
    retries: simulateWith({ rttMs: 0.5, rtoFactor: 2, jitterMs: jitterMs / 2 }).map(Math.floor),
    // Computed on first use, since only a failing run needs it. With an RTT of 0, a delay is just the jitter.
    get jitters() {
      jitters ??= simulateWith({ rttMs: 0, jitterMs });
      return jitters;
    },
  };
}
