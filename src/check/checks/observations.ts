// What the first checks find out about a port, for the later ones to test further. A port "departs" where it has its
// usual draws on most runs, and other draws on this one.
import type { Request, SimulateRequest } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";

/**
 * Limits on what is kept. Each seed or setting gets a test of chance, so these also limit the risk of a false alarm.
 */
const MOST_SEEDS = 32;
const MOST_SETTINGS = 1000;
const MOST_EARLY_RUNS = 400;

export class Observations {
  /** The seeds on which the port departs. */
  readonly departingSeeds = new Set<bigint>();
  /**
   * Runs on which it departs because of their loss, jitter or count. One is kept for each loss rate, with jitter and
   * without, and for each number of digits in the count.
   */
  readonly departingSettings = new Map<string, SimulateRequest>();
  /** For each seed, a short run with jitter, and the port's answer. A restarted port must give the same again. */
  readonly earlyRuns = new Map<bigint, { request: SimulateRequest; answer: number[] }>();

  noteAnswer(request: Request, answer: Float64Array): void {
    if (request.name !== "simulate" || request.jitterMs <= 0 || request.count === 0 || request.count > 100) return;
    const seed = BigInt(request.seed);
    if (this.earlyRuns.size < MOST_EARLY_RUNS && !this.earlyRuns.has(seed)) {
      this.earlyRuns.set(seed, { request, answer: [...answer] });
    }
  }

  noteFailure({ departure, requests }: Failure): void {
    const run = requests.at(-1);
    if (run?.name !== "simulate") return;
    if (departure === "seed" && this.departingSeeds.size < MOST_SEEDS) this.departingSeeds.add(BigInt(run.seed));
    if (departure === "setting" && this.departingSettings.size < MOST_SETTINGS) {
      this.departingSettings.set([run.lossRate, run.jitterMs > 0, String(run.count).length].join(), run);
    }
  }
}
