// What the early checks learn about a port, for the later checks to follow up.
//
// A "departure" is a run on which the port uses other random draws than it usually does. For example, a port may match
// Go's generator on small seeds but not on negative ones.
import type { Request, SimulateRequest } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";

/**
 * Limits on what is stored. Each stored seed or setting may get a statistical test, which can fail by chance. So
 * MAX_SEEDS and MAX_SETTINGS also limit the risk of a false alarm.
 */
const MAX_SEEDS = 32;
const MAX_SETTINGS = 1000;
const MAX_EARLY_RUNS = 400;

export class Observations {
  /** The seeds that caused a departure. */
  readonly departingSeeds = new Set<bigint>();
  /**
   * The runs whose loss rate, jitter or count caused a departure. One run is kept for each combination of loss rate,
   * jitter on or off, and number of digits in the count.
   */
  readonly departingSettings = new Map<string, SimulateRequest>();
  /** For each seed, a short run with jitter, and the port's answer. A restarted port must give the same again. */
  readonly earlyRuns = new Map<bigint, { request: SimulateRequest; answer: number[] }>();

  noteAnswer(request: Request, answer: Float64Array): void {
    if (request.name !== "simulate" || request.jitterMs <= 0 || request.count === 0 || request.count > 100) return;
    const seed = BigInt(request.seed);
    if (this.earlyRuns.size < MAX_EARLY_RUNS && !this.earlyRuns.has(seed)) {
      this.earlyRuns.set(seed, { request, answer: [...answer] });
    }
  }

  noteFailure({ departure, requests }: Failure): void {
    const run = requests.at(-1);
    if (run?.name !== "simulate") return;
    if (departure === "seed" && this.departingSeeds.size < MAX_SEEDS) this.departingSeeds.add(BigInt(run.seed));
    if (departure === "setting" && this.departingSettings.size < MAX_SETTINGS) {
      this.departingSettings.set([run.lossRate, run.jitterMs > 0, String(run.count).length].join(), run);
    }
  }
}
