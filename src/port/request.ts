// The requests that holcheck sends to a port, and how each is written as a line of the protocol.
import type { SimConfig } from "../model/config.ts";
import type { FunctionName } from "../model/functions.ts";
import { refuse, validateFinite, validateRun, validateSeed } from "../model/validate.ts";
import { type ByName, formatNamed, isJson, isName, parseNamed } from "./named.ts";

interface BaseRequest {
  /**
   * True if the request is sent at every --depth, whatever its size and magnitudes. The user's cases from --cases have
   * this set.
   */
  readonly anyDepth?: boolean;
}

export interface SimulateRequest extends SimConfig, BaseRequest {
  readonly name: "simulate";
  readonly streams: number;
  /**
   * Extra config fields, which the book's simulator lacks. If this is set, even to `{}`, the request is for the user's
   * modified simulator, which may answer with more or fewer delays than `count`.
   */
  readonly further?: ByName;
}

export interface SamplesRequest extends BaseRequest {
  readonly name: "percentile" | "mean" | "summarize";
  readonly samples: readonly number[];
  /** Sent with `percentile` only. */
  readonly p: number;
}

export interface RandomRequest extends BaseRequest {
  readonly name: "random";
  readonly seed: number | bigint;
  readonly count: number;
}

/**
 * A question about the program itself. `fields` asks which fields it adds to the config, and `fusing` whether it was
 * compiled to fuse multiply-adds. `count` is how many unnamed numbers the answer has.
 */
export interface MetaRequest extends BaseRequest {
  readonly name: "fields" | "fusing";
  readonly count: number;
}

export type Request = SimulateRequest | SamplesRequest | RandomRequest | MetaRequest;

export function formatRequest(request: Request): string {
  if (request.name === "random") return `random ${request.seed} ${request.count}`;
  if (request.name === "simulate") {
    const { seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams } = request;
    const further = formatNamed(request.further ?? {});
    return ["simulate", seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams, ...further].join(" ");
  }
  if (!("samples" in request)) return request.name;
  const head = request.name === "percentile" ? `percentile ${request.p}` : request.name;
  return request.samples.length === 0 ? head : `${head} ${request.samples.join(" ")}`;
}

/** Throws a `UsageError` for a request that the model would refuse. */
export function validateRequest(request: Request): void {
  if (request.name === "simulate") {
    validateRun(request, request.streams);
    for (const [name, value] of Object.entries(request.further ?? {})) {
      if (!isName(name)) refuse("the name of a field", "a plain word", name);
      if (!isJson(value)) refuse(name, "a value that JSON can hold", value);
    }
  } else if (request.name === "random") {
    validateSeed(request.seed);
    if (!Number.isInteger(request.count) || request.count < 0) refuse("count", "a whole number from 0", request.count);
  } else if ("samples" in request) {
    validateFinite("p", request.p);
    for (const x of request.samples) validateFinite("each sample", x);
  }
}

/** Reads a line that `formatRequest` wrote. */
export function parseRequest(line: string): Request {
  const [name, ...fields] = line.split(" ");
  const numbers = fields.map(Number);
  if (name === "percentile") return { name, p: numbers[0], samples: numbers.slice(1) };
  if (name === "mean" || name === "summarize") return { name, p: 50, samples: numbers };
  if (name === "fields") return { name, count: 0 };
  const seed = BigInt(fields[0]);
  if (name === "random") return { name, seed, count: numbers[1] };
  const [, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams] = numbers;
  const run = { name: "simulate", seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams } as const;
  return line.includes("=") ? { ...run, further: parseNamed(fields, JSON.parse) } : run;
}

/** Returns the values of the extra config fields, or `{}` if the request has none. */
export function furtherOf(request: Request): ByName {
  return (request.name === "simulate" && request.further) || {};
}

/** Returns the function that a request tests. `random`, `fields` and `fusing` all count as part of `simulate`. */
export function functionOf(request: Request): FunctionName {
  return "samples" in request ? request.name : "simulate";
}

/** Returns how many messages, samples or draws a request has. */
export function sizeOf(request: Request): number {
  return "samples" in request ? request.samples.length : Math.max(request.count, 0);
}

/** Returns the request with only its first `size` messages, samples or draws. */
export function cutTo<R extends Request>(request: R, size: number): R {
  return "samples" in request ? { ...request, samples: request.samples.slice(0, size) } : { ...request, count: size };
}

/**
 * Returns the loss rate to use in estimates, which divide by 1 − loss. A case from --cases may have a loss rate of 1 or
 * more. A simulator that answers it must limit its attempts, so 0.99 (a hundred attempts) stands in for it.
 */
export function effectiveLoss({ lossRate }: SimulateRequest): number {
  return lossRate < 1 ? lossRate : 0.99;
}

/**
 * Estimates how much work a request is for a port. The unit is the time to simulate and print one message. Seeding the
 * generator costs about 300, and each attempt 0.2.
 */
export function costOf(request: Request): number {
  return 300 + sizeOf(request) * (request.name === "simulate" ? 1 + 0.2 / (1 - effectiveLoss(request)) : 1);
}

/** Returns how many of the first requests have a total weight within `limit`. The first always counts. */
export function countWithin(requests: readonly Request[], weigh: (request: Request) => number, limit: number): number {
  let total = 0;
  const firstExcess = requests.findIndex((request) => {
    total += weigh(request);
    return total > limit;
  });
  return firstExcess < 0 ? requests.length : Math.max(firstExcess, 1);
}

/** Whether a run's delays depend on the random generator. */
export function usesDraws(run: SimulateRequest): boolean {
  return run.count > 0 && (run.lossRate > 0 || run.jitterMs > 0);
}

/** Returns how many numbers an answer has, not counting the samples that a statistic may print after them. */
export function resultLength(request: Request): number {
  if (!("samples" in request)) return request.count;
  return request.name === "summarize" ? 4 : 1;
}

/** The most numbers that an answer may have. A modified simulator may deliver a message many times. */
export function maxAnswerLength(request: Request): number {
  return request.name === "simulate" && request.further
    ? 16 * sizeOf(request) + 1000
    : Math.max(...answerLengths(request));
}

/**
 * Returns the valid lengths of an answer of the book's simulator: the result alone, or the result followed by the
 * samples.
 */
export function answerLengths(request: Request): number[] {
  const length = resultLength(request);
  return "samples" in request && request.samples.length > 0 ? [length, length + request.samples.length] : [length];
}

/**
 * A run of one message with no loss and no jitter. Its delay is exactly `oneWay`, with no arithmetic that could round.
 */
export function singleMessageRun(oneWay: number): SimulateRequest {
  const link = { lossRate: 0, rttMs: 2 * oneWay, jitterMs: 0, rtoFactor: 2, intervalMs: 0 };
  return { name: "simulate", seed: 1, ...link, count: 1, streams: 1 };
}
