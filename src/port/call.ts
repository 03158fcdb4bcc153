// Turns a request into a call of a user's JavaScript function, and a call into a request. The laws and the checker
// both call a user's functions through here, so each result is validated and copied before anything else can change it.
import type { SimConfig } from "../model/config.ts";
import {
  FUNCTION_NAMES,
  type Implementation,
  type PortFunctions,
  plainConfig,
  plainSeed,
  SUMMARY_FIELDS,
} from "../model/functions.ts";
import { refuse } from "../model/validate.ts";
import { type Answer, type Ask, PortError, requireLength, unsupportedError, withNamed } from "./connection.ts";
import { type ByName, isName, type Json, jsonNumberReplacer } from "./named.ts";
import type { Request, SamplesRequest, SimulateRequest } from "./request.ts";

function typeInWords(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  return Array.isArray(value) ? "an array" : typeof value === "object" ? "an object" : `a ${typeof value}`;
}

function malformed(request: Request, what: string): PortError {
  return new PortError("malformed", `${request.name} returned ${what}.`, { request });
}

function toNumber(value: unknown, request: Request, where = ""): number {
  if (typeof value === "number") return value;
  throw malformed(request, `${typeInWords(value)}${where}, where it must return a number`);
}

function toList(result: unknown, request: Request): Float64Array {
  const list = Object(result) as ArrayLike<unknown>;
  const { length } = list;
  if (!Number.isInteger(length))
    throw malformed(request, `${typeInWords(result)}, where it must return an array of numbers`);
  requireLength(request, length);
  const numbers = new Float64Array(length);
  for (let i = 0; i < length; i++) numbers[i] = toNumber(list[i], request, " in its array");
  return numbers;
}

function summaryValues(result: unknown, request: Request): number[] {
  if (typeof result !== "object" || result === null || Array.isArray(result)) {
    throw malformed(
      request,
      `${typeInWords(result)}, where it must return an object with ${SUMMARY_FIELDS.join(", ")}`,
    );
  }
  return SUMMARY_FIELDS.map((field) => {
    if (field in result) return toNumber((result as Record<string, unknown>)[field], request, ` as \`${field}\``);
    // Only plain names are repeated, since they go into the message.
    const names = Object.keys(result).filter((name) => /^\w{1,40}$/.test(name));
    const alike = names.filter((name) => name.toLowerCase() === field);
    const has = (alike.length > 0 ? alike : names.slice(0, 8)).map((name) => `\`${name}\``).join(", ");
    throw malformed(request, `no \`${field}\`${has ? `; it has ${has}` : ""}`);
  });
}

/** A replacer for `JSON.stringify` that keeps Maps, typed arrays, bigints, NaN and `undefined`. */
function asJson(key: string, value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  return jsonNumberReplacer(key, typeof value === "bigint" ? Number(value) : (value ?? null));
}

function copyOfResult(value: unknown): Json {
  try {
    return typeof value === "number" ? value : JSON.parse(JSON.stringify(value, asJson));
  } catch {
    // A check against the book ignores extra keys of a summary, so a circular one must not fail the port.
    return "a value that JSON cannot hold";
  }
}

/** Returns the keys of a summary other than p50, p99, max and mean. */
function furtherIn(summary: object): ByName {
  const isFurther = (key: string): boolean => isName(key) && !SUMMARY_FIELDS.some((field) => field === key);
  const entries = Object.entries(summary).filter(([key, value]) => isFurther(key) && typeof value !== "function");
  return Object.fromEntries(entries.map(([key, value]) => [key, copyOfResult(value)]));
}

/** A copy of the numbers in a function's result. Throws a `PortError` where it does not answer the request. */
export function copyResult(result: unknown, request: Request): Answer {
  if (!("samples" in request)) return toList(result, request);
  if (request.name !== "summarize") return Float64Array.of(toNumber(result, request));
  return withNamed(Float64Array.from(summaryValues(result, request)), furtherIn(result as object));
}

/** Returns a new config object for a run, with a deep copy of each extra field. */
export function configFor(run: SimulateRequest): SimConfig {
  return { ...plainConfig(run), ...(run.further && structuredClone(run.further)) };
}

/** Returns the first argument for a request's function. A config or samples are a copy, since it may change them. */
function inputFor(request: Request): unknown {
  if ("samples" in request) return request.samples.slice();
  if (request.name === "simulate") return configFor(request);
  return request.name === "random" ? plainSeed(request.seed) : undefined;
}

/** The function that answers a request, if the port has one. */
function functionFor(functions: PortFunctions, { name }: Request): ((...args: unknown[]) => unknown) | undefined {
  const callee = [...FUNCTION_NAMES, "random"].includes(name) && functions[name as keyof PortFunctions];
  return typeof callee === "function" ? (callee as (...args: unknown[]) => unknown).bind(functions) : undefined;
}

/** Calls the request's function on `input`. The result is not validated, and may be a promise. */
export function call(functions: PortFunctions, request: Request, input = inputFor(request)): unknown {
  const callee = functionFor(functions, request);
  if (!callee) throw unsupportedError(request);
  if (request.name === "simulate") return callee(input, request.streams);
  if (request.name === "random") return callee(input, request.count);
  return request.name === "percentile" ? callee(input, request.p) : callee(input);
}

/** Asks functions one call at a time, since a call may write into the array that the one before returned. */
export function askFunctions(functions: PortFunctions): Ask {
  let last: Promise<unknown> = Promise.resolve();
  return (request) => {
    const answer = last.then(async () => {
      const result = call(functions, request);
      // Copy a synchronous result at once. During an `await`, another fast-check test could call the same function and
      // overwrite its array.
      return copyResult("then" in Object(result) ? await result : result, request);
    });
    last = answer.catch(() => {});
    return answer;
  };
}

/** Returns `simulate`, `percentile`, `mean` and `summarize` as functions that each send a request through `ask`. */
export function implementationOn(ask: Ask): Implementation {
  const askStatistic = (name: SamplesRequest["name"], samples: ArrayLike<number>, p = 50): Promise<Answer> => {
    // Array.from would take a promise, or any other object, for an empty list.
    if (!Number.isInteger(samples?.length)) refuse("samples", "an array of numbers", samples);
    return ask({ name, samples: Array.from(samples), p });
  };
  return {
    simulate: (config, streams) => ask({ ...plainConfig(config), name: "simulate", streams }),
    percentile: async (samples, p) => (await askStatistic("percentile", samples, p))[0],
    mean: async (samples) => (await askStatistic("mean", samples))[0],
    summarize: async (samples) => {
      const answer = await askStatistic("summarize", samples);
      const [p50, p99, max, mean] = answer;
      return { ...answer.named, p50, p99, max, mean };
    },
  };
}
