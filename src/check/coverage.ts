// Which branches and guards of the reference a run of the checker exercised.
import { largest, ulp } from "../laws/tolerance.ts";
import { traceOn } from "../model/trace.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../port/request.ts";
import type { Prediction } from "./judge/predict.ts";
import type { Covered } from "./result.ts";

const OF_RUNS: Record<string, (run: SimulateRequest) => boolean> = {
  "streams below 1": (run) => run.streams < 1,
  "factor at or below 0": (run) => run.rtoFactor <= 0,
  "jitter at or below 0": (run) => run.jitterMs <= 0,
  "jitter above 0": (run) => run.jitterMs > 0,
  "no messages": (run) => run.count === 0,
};

const OF_PREDICTIONS: Record<string, (prediction: Prediction) => boolean> = {
  "first attempt arrives": ({ trace }) => trace.retries.includes(0),
  "retransmitted repeatedly": ({ trace }) => trace.retries.some((retries) => retries > 1),
  blocked: ({ delays, unblocked }) => delays.some((delay, i) => delay > unblocked[i]),
};

const OF_SAMPLES: Record<string, (request: SamplesRequest) => boolean> = {
  "rank in range": ({ name, samples, p }) => name === "percentile" && samples.length > 0 && p > 0 && p <= 100,
  "rank below the first": ({ name, samples, p }) => name === "percentile" && samples.length > 0 && p <= 0,
  "rank past the last": ({ name, samples, p }) => name === "percentile" && samples.length > 0 && p > 100,
  "percentile of no samples": ({ name, samples }) => name === "percentile" && samples.length === 0,
  "mean of no samples": ({ name, samples }) => name === "mean" && samples.length === 0,
};

const TIE = "draw equal to the loss rate";

export class Coverage {
  /** Whether any answer to `percentile` showed its samples. */
  sawEcho = false;
  readonly #largest = { messages: 0, streams: 0, retransmissions: 0, samples: 0 };
  readonly #reached = new Set<string>();

  #note<T>(branches: Record<string, (subject: T) => boolean>, subject: T): void {
    for (const name in branches) if (!this.#reached.has(name) && branches[name](subject)) this.#reached.add(name);
  }

  #grow(size: keyof Covered["largest"], value: number): void {
    this.#largest[size] = Math.max(this.#largest[size], value);
  }

  noteAnswer(request: Request, answer: Float64Array): void {
    if (request.name === "random") return;
    if (request.name === "simulate") {
      this.#note(OF_RUNS, request);
      this.#grow("messages", request.count);
      this.#grow("streams", request.streams);
      return;
    }
    this.#note(OF_SAMPLES, request);
    this.#grow("samples", request.samples.length);
    this.sawEcho ||= request.name === "percentile" && answer.length > 1;
  }

  readonly notePrediction = (run: SimulateRequest, prediction: Prediction): void => {
    if (prediction.flaw) return;
    this.#note(OF_PREDICTIONS, prediction);
    this.#grow("retransmissions", largest(prediction.trace.retries));
    if (!this.#reached.has(TIE) && prediction.draws && run.count > 0 && run.lossRate > 0) {
      // The first attempt ties if it gets through at this loss rate, and not at the next one up.
      const nudged = { ...run, count: 1, lossRate: run.lossRate + ulp(run.lossRate) };
      if (prediction.trace.retries[0] === 0 && traceOn(prediction.draws, nudged).retries[0] > 0) this.#reached.add(TIE);
    }
  };

  summary(): Covered {
    const all = [...Object.keys(OF_PREDICTIONS), TIE, ...Object.keys(OF_RUNS), ...Object.keys(OF_SAMPLES)];
    return {
      largest: this.#largest,
      reached: all.filter((name) => this.#reached.has(name)),
      missed: all.filter((name) => !this.#reached.has(name)),
    };
  }
}
