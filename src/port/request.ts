// Requests, and their lines in the protocol.
import type { SimConfig } from "../model/config.ts";
import type { FunctionName } from "../model/functions.ts";
import { refuse, validateFinite, validateRun, validateSeed } from "../model/validate.ts";
import { formatValue, isJson, isName, type Named, parseNamed } from "./named.ts";

export interface SimulateRequest extends SimConfig {
  readonly name: "simulate";
  readonly streams: number;
  /** Set for a team's own simulator: its further fields, if it has any. It may drop or repeat messages. */
  readonly further?: Named;
}

export interface SamplesRequest {
  readonly name: "percentile" | "mean" | "summarize";
  readonly samples: readonly number[];
  /** Sent with `percentile` only. */
  readonly p: number;
}

export interface RandomRequest {
  readonly name: "random";
  readonly seed: number | bigint;
  readonly count: number;
}

/**
 * A question about the program itself: which further fields `simulate` takes, or whether it was built to fuse
 * multiply-adds. `count` is how many plain numbers the answer has.
 */
export type AboutRequest =
  { readonly name: "fields"; readonly count: 0 } | { readonly name: "fusing"; readonly count: 1 };

export type Request = SimulateRequest | SamplesRequest | RandomRequest | AboutRequest;

export function formatRequest(request: Request): string {
  if (request.name === "fields" || request.name === "fusing") return request.name;
  if (request.name === "random") return `random ${request.seed} ${request.count}`;
  if (request.name === "simulate") {
    const { seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams } = request;
    const further = Object.entries(request.further ?? {}).map(([name, value]) => `${name}=${formatValue(value)}`);
    return ["simulate", seed, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams, ...further].join(" ");
  }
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

/** The function of the model that a request belongs to. Every request without samples serves `simulate`. */
export function functionOf(request: Request): FunctionName {
  return "samples" in request ? request.name : "simulate";
}

/** Messages, samples or draws. */
export function sizeOf(request: Request): number {
  return "samples" in request ? request.samples.length : request.count;
}

/** The first messages, samples or draws of a request. */
export function cutTo<R extends Request>(request: R, size: number): R {
  return "samples" in request ? { ...request, samples: request.samples.slice(0, size) } : { ...request, count: size };
}

/** What a request costs a port, in messages: a fixed part for seeding, then the answer and the draws. */
export function costOf(request: Request): number {
  return 300 + sizeOf(request) * (request.name === "simulate" ? 1 + 0.2 / (1 - request.lossRate) : 1);
}

/** Whether a run takes anything from its generator. */
export function usesDraws(run: SimulateRequest): boolean {
  return run.count > 0 && (run.lossRate > 0 || run.jitterMs > 0);
}

/** How many numbers an answer has, before any echo of the samples. */
export function resultLength(request: Request): number {
  if (!("samples" in request)) return request.count;
  return request.name === "summarize" ? 4 : 1;
}

/** The most numbers that an answer may have. A team's own simulator may deliver a message many times. */
export function maxAnswerLength(request: Request): number {
  return request.name === "simulate" && request.further
    ? 16 * request.count + 1000
    : Math.max(...answerLengths(request));
}

/** The lengths that an answer of the book's simulator may have. */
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
