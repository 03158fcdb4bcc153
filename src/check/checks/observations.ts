// What the main phase sees that the later phases follow up.
import type { Request, SimulateRequest } from "../../port/request.ts";
import type { Failure } from "../judge/failure.ts";

/** Room for every edge seed and some more. It also keeps the chance of a false alarm bounded. */
const MOST_SEEDS = 32;
const MOST_SETTINGS = 1000;
const MOST_EARLY_RUNS = 400;

export class Observations {
  /** Seeds for which the port leaves the draws that it follows on ordinary ones. */
  readonly departingSeeds = new Set<bigint>();
  /** Runs in whose setting it leaves them: one for each loss rate, with jitter and without, and each order of size. */
  readonly departingSettings = new Map<string, SimulateRequest>();
  /** For each seed, a short run that depends on its draws, with the port's answer. */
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
