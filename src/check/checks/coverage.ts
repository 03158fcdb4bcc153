// Counts which branches of the reference's code the test cases reach, for the report's `covered` field.
import { maxOrZero, ulp } from "../../laws/tolerance.ts";
import { traceOn } from "../../model/trace.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import type { Prediction } from "../judge/prediction.ts";
import { ALLOWABLE_CAUSES } from "../plan/allowable.ts";
import type { Covered } from "../report.ts";

/** For each branch name, a predicate that is true if the branch is taken. */
type Branches<T extends unknown[]> = Record<string, (...subject: T) => boolean>;

/** The branches that depend on the random draws. A `Prediction` is the reference's result on the port's draws. */
const DRAW_BRANCHES: Branches<[SimulateRequest, Prediction]> = {
  "first attempt arrives": (_, { trace }) => trace.retries.includes(0),
  "retransmitted repeatedly": (_, { trace }) => trace.retries.some((retries) => retries > 1),
  blocked: (_, { delays, unblocked }) => delays.some((delay, i) => delay > unblocked[i]),
  "draw equal to the loss rate"(run, { draws, trace }) {
    if (!draws || run.lossRate === 0 || trace.retries[0] !== 0) return false;
    // The first draw equals the loss rate if it gets through at this rate, but is lost at the next larger double.
    return traceOn(draws, { ...run, count: 1, lossRate: run.lossRate + ulp(run.lossRate) }).retries[0] > 0;
  },
};

const RUN_BRANCHES: Branches<[SimulateRequest]> = {
  "streams below 1": ALLOWABLE_CAUSES["streams-guard"],
  "factor at or below 0": ALLOWABLE_CAUSES["factor-guard"],
  "jitter at or below 0": (run) => run.jitterMs <= 0,
  "jitter above 0": (run) => run.jitterMs > 0,
  "no messages": ALLOWABLE_CAUSES["no-messages"],
};

const needsRank = ({ name, samples }: SamplesRequest): boolean => name === "percentile" && samples.length > 0;
const SAMPLE_BRANCHES: Branches<[SamplesRequest]> = {
  "rank in range": (request) => needsRank(request) && !ALLOWABLE_CAUSES["rank-guard"](request),
  "rank below the first": (request) => needsRank(request) && request.p <= 0,
  "rank past the last": (request) => needsRank(request) && request.p > 100,
  "percentile of no samples": (request) => request.name === "percentile" && ALLOWABLE_CAUSES["no-samples"](request),
  "mean of no samples": (request) => request.name === "mean" && ALLOWABLE_CAUSES["no-samples"](request),
};

function listTaken<T extends unknown[]>(branches: Branches<T>, ...subject: T): string[] {
  return Object.keys(branches).filter((name) => branches[name](...subject));
}

/** Returns the branches that a request takes. DRAW_BRANCHES are left out unless the run has a usable prediction. */
function findBranches(request: Request, prediction?: Prediction): string[] {
  if ("samples" in request) return listTaken(SAMPLE_BRANCHES, request);
  if (request.name !== "simulate") return [];
  const drawBranches = prediction && !prediction.failure ? listTaken(DRAW_BRANCHES, request, prediction) : [];
  return [...drawBranches, ...listTaken(RUN_BRANCHES, request)];
}

export class Coverage {
  readonly #largest = { messages: 0, streams: 0, retransmissions: 0, samples: 0 };
  readonly #counts = new Map<string, number>();

  #raiseLargest(size: keyof Covered["largest"], value: number): void {
    this.#largest[size] = Math.max(this.#largest[size], value);
  }

  /** Counts the branches that one test case takes. `predictions` has an entry for each run that was compared. */
  noteCase(answers: ReadonlyMap<Request, Float64Array>, predictions: ReadonlyMap<Request, Prediction>): void {
    const branches = new Set<string>();
    for (const request of answers.keys()) {
      const prediction = predictions.get(request);
      for (const name of findBranches(request, prediction)) branches.add(name);
      if (prediction && !prediction.failure) this.#raiseLargest("retransmissions", maxOrZero(prediction.trace.retries));
      if ("samples" in request) this.#raiseLargest("samples", request.samples.length);
      if (request.name === "simulate") {
        this.#raiseLargest("messages", request.count);
        this.#raiseLargest("streams", request.streams);
      }
    }
    for (const name of branches) this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
  }

  summary(): Covered {
    const allBranches = [DRAW_BRANCHES, RUN_BRANCHES, SAMPLE_BRANCHES].flatMap(Object.keys);
    const reached = allBranches.filter((name) => this.#counts.has(name));
    return {
      largest: this.#largest,
      reached,
      missed: allBranches.filter((name) => !this.#counts.has(name)),
      counts: Object.fromEntries(reached.map((name) => [name, this.#counts.get(name) ?? 0])),
    };
  }
}
