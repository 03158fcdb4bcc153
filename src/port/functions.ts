// A port that is a set of functions in this process.
import { isDeepStrictEqual } from "node:util";
import type { SimConfig } from "../model/config.ts";
import { settlesWithin } from "./child.ts";
import { type Connection, type Port, PortError, requireLength, unsupported } from "./connection.ts";
import type { Request, SamplesRequest, SimulateRequest } from "./request.ts";
import { excerpt } from "./text.ts";

type Awaitable<T> = T | PromiseLike<T>;

/** A port in this process. `seed` is a number where that is safe, and a bigint otherwise. */
export interface PortFunctions {
  simulate?(config: SimConfig, streams: number): Awaitable<ArrayLike<number>>;
  percentile?(samples: ArrayLike<number>, p: number): Awaitable<number>;
  mean?(samples: ArrayLike<number>): Awaitable<number>;
  summarize?(samples: ArrayLike<number>): Awaitable<{ p50: number; p99: number; max: number; mean: number }>;
  /** Optional: the first draws that `simulate` would use for this seed. */
  random?(seed: number | bigint, count: number): Awaitable<ArrayLike<number>>;
}

function plainSeed(seed: number | bigint): number | bigint {
  return Number.isSafeInteger(Number(seed)) ? Number(seed) : seed;
}

function toNumbers(result: unknown, request: Request): Float64Array {
  const list = result as ArrayLike<unknown> | undefined;
  if (!Number.isInteger(list?.length) || !list) {
    throw new PortError("malformed", `\`${request.name}\` must return an array of numbers.`, { request });
  }
  requireLength(request, list.length);
  return new Float64Array(list.length).map((_, i) => {
    const value = list[i];
    if (typeof value === "number") return value;
    throw new PortError("malformed", `Value ${i} of the result is of type ${typeof value}, not a number.`, { request });
  });
}

class FunctionConnection implements Connection {
  readonly #port: PortFunctions;
  readonly #timeout: number;
  #queue: Promise<unknown> = Promise.resolve();
  #hung = false;
  /** For each function, whether its latest result still holds what it did. */
  readonly #intact = new Map<string, () => boolean>();

  constructor(port: PortFunctions, timeout: number) {
    this.#port = port;
    this.#timeout = timeout;
  }

  /** One call at a time, as a process would take them. */
  readonly ask = (request: Request): Promise<Float64Array> => {
    const answer = this.#queue.then(() => this.#answerInTime(request));
    this.#queue = answer.catch(() => {});
    return answer;
  };

  async close(): Promise<undefined> {}

  async kill(): Promise<void> {}

  async #answerInTime(request: Request): Promise<Float64Array> {
    if (this.#hung) throw new PortError("dropped", "The port is still busy.");
    const answer = this.#answer(request).catch((error) => {
      if (error instanceof PortError) throw error;
      throw new PortError("error", `\`${request.name}\` threw an error.`, { request, output: excerpt(String(error)) });
    });
    if (await settlesWithin(answer, this.#timeout * 1000)) return answer;
    this.#hung = true;
    throw new PortError("hang", `The promise from \`${request.name}\` did not settle within ${this.#timeout} s.`, {
      request,
    });
  }

  async #answer(request: Request): Promise<Float64Array> {
    if (!this.#port[request.name]) throw unsupported(request);
    if (request.name === "simulate") return this.#simulate(request);
    if (request.name === "random")
      return toNumbers(await this.#port.random?.(plainSeed(request.seed), request.count), request);
    const plain = await this.#statistic(request, [...request.samples]);
    const typed = await this.#statistic(request, Float64Array.from(request.samples));
    if (plain.every((value, i) => value === typed[i] || Object.is(value, typed[i]))) return plain;
    const message =
      `\`${request.name}\` gives ${plain.slice(0, 4).join(" ")} for a plain array, then ${typed.slice(0, 4).join(" ")} for a Float64Array of ` +
      "the same samples. Without a comparator, `sort` orders a plain array as text.";
    throw new PortError("side-effect", message, { request });
  }

  async #simulate(request: SimulateRequest): Promise<Float64Array> {
    const { lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs } = request;
    const config = { seed: plainSeed(request.seed), lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs };
    const given = { ...config };
    const result = await this.#port.simulate?.(given, request.streams);
    const copy = toNumbers(result, request);
    if (!isDeepStrictEqual(given, config)) {
      const message =
        "`simulate` changes the config that it is given. Go passes a copy: keep defaults in local variables.";
      throw new PortError("side-effect", message, { request, cause: "changes-input" });
    }
    this.#watchResult(request, () => Float64Array.from(result as ArrayLike<number>));
    return copy;
  }

  #watchResult(request: Request, read: () => unknown): void {
    const overwritten = this.#intact.get(request.name)?.() === false;
    const snapshot = read();
    this.#intact.set(request.name, () => isDeepStrictEqual(read(), snapshot));
    if (!overwritten) return;
    const message = `\`${request.name}\` overwrites the result of the call before. Return a new one each time.`;
    throw new PortError("side-effect", message, { request, cause: "reuses-result" });
  }

  async #statistic(request: SamplesRequest, samples: ArrayLike<number>): Promise<Float64Array> {
    const port = this.#port;
    let values: unknown[];
    if (request.name === "summarize") {
      const summary = await port.summarize?.(samples);
      this.#watchResult(request, () => ({ ...summary }));
      values = [summary?.p50, summary?.p99, summary?.max, summary?.mean];
    } else {
      values = [await (request.name === "mean" ? port.mean?.(samples) : port.percentile?.(samples, request.p))];
    }
    // As in the protocol, `percentile` shows what became of its samples.
    if (request.name === "percentile") return toNumbers(values.concat(Array.from(samples)), request);
    if (samples.length !== request.samples.length || request.samples.some((x, i) => x !== samples[i])) {
      const message = `\`${request.name}\` changes the samples that it is given. The reference works on a copy.`;
      throw new PortError("side-effect", message, { request, cause: "changes-input" });
    }
    return toNumbers(values, request);
  }
}

export function functionPort(port: PortFunctions, timeout: number): Port {
  return { connect: async () => new FunctionConnection(port, timeout), restarts: false };
}
