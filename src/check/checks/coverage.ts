// Which branches and guards of the reference the cases of a run reached.
import { maxOrZero, ulp } from "../../laws/tolerance.ts";
import { traceOn } from "../../model/trace.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import type { Prediction } from "../judge/prediction.ts";
import { ALLOWABLE_CAUSES } from "../plan/allowable.ts";
import type { Covered } from "../report.ts";

type Branches<T extends unknown[]> = Record<string, (...subject: T) => boolean>;

const OF_PREDICTIONS: Branches<[SimulateRequest, Prediction]> = {
  "first attempt arrives": (_, { trace }) => trace.retries.includes(0),
  "retransmitted repeatedly": (_, { trace }) => trace.retries.some((retries) => retries > 1),
  blocked: (_, { delays, unblocked }) => delays.some((delay, i) => delay > unblocked[i]),
  "draw equal to the loss rate"(run, { draws, trace }) {
    if (!draws || run.lossRate === 0 || trace.retries[0] !== 0) return false;
    // The first attempt ties if it gets through at this loss rate, and not at the next one up.
    return traceOn(draws, { ...run, count: 1, lossRate: run.lossRate + ulp(run.lossRate) }).retries[0] > 0;
  },
};

const OF_RUNS: Branches<[SimulateRequest]> = {
  "streams below 1": ALLOWABLE_CAUSES["streams-guard"],
  "factor at or below 0": ALLOWABLE_CAUSES["factor-guard"],
  "jitter at or below 0": (run) => run.jitterMs <= 0,
  "jitter above 0": (run) => run.jitterMs > 0,
  "no messages": ALLOWABLE_CAUSES["no-messages"],
};

const isRanked = ({ name, samples }: SamplesRequest): boolean => name === "percentile" && samples.length > 0;
const OF_SAMPLES: Branches<[SamplesRequest]> = {
  "rank in range": (request) => isRanked(request) && !ALLOWABLE_CAUSES["rank-guard"](request),
  "rank below the first": (request) => isRanked(request) && request.p <= 0,
  "rank past the last": (request) => isRanked(request) && request.p > 100,
  "percentile of no samples": (request) => request.name === "percentile" && ALLOWABLE_CAUSES["no-samples"](request),
  "mean of no samples": (request) => request.name === "mean" && ALLOWABLE_CAUSES["no-samples"](request),
};

function taken<T extends unknown[]>(branches: Branches<T>, ...subject: T): string[] {
  return Object.keys(branches).filter((name) => branches[name](...subject));
}

/**
 * The branches that a request takes. Some depend on the draws, and are known only if the run's delays were predicted.
 */
function branchesOf(request: Request, prediction?: Prediction): string[] {
  if ("samples" in request) return taken(OF_SAMPLES, request);
  if (request.name !== "simulate") return [];
  const byChance = prediction && !prediction.failure ? taken(OF_PREDICTIONS, request, prediction) : [];
  return [...byChance, ...taken(OF_RUNS, request)];
}

export class Coverage {
  readonly #largest = { messages: 0, streams: 0, retransmissions: 0, samples: 0 };
  readonly #counts = new Map<string, number>();

  #grow(size: keyof Covered["largest"], value: number): void {
    this.#largest[size] = Math.max(this.#largest[size], value);
  }

  /** Counts the branches that the requests of one test case take. `predictions` has the runs that were compared. */
  noteCase(answers: ReadonlyMap<Request, Float64Array>, predictions: ReadonlyMap<Request, Prediction>): void {
    const branches = new Set<string>();
    for (const request of answers.keys()) {
      const prediction = predictions.get(request);
      for (const name of branchesOf(request, prediction)) branches.add(name);
      if (prediction && !prediction.failure) this.#grow("retransmissions", maxOrZero(prediction.trace.retries));
      if ("samples" in request) this.#grow("samples", request.samples.length);
      if (request.name === "simulate") {
        this.#grow("messages", request.count);
        this.#grow("streams", request.streams);
      }
    }
    for (const name of branches) this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
  }

  summary(): Covered {
    const all = [OF_PREDICTIONS, OF_RUNS, OF_SAMPLES].flatMap(Object.keys);
    const reached = all.filter((name) => this.#counts.has(name));
    return {
      largest: this.#largest,
      reached,
      missed: all.filter((name) => !this.#counts.has(name)),
      counts: Object.fromEntries(reached.map((name) => [name, this.#counts.get(name) ?? 0])),
    };
  }
}
