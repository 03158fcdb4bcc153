// Compares a port's percentile, mean or summary with the reference's.
import { meanBound, PERCENT_OF, roundedIndices, survivesText } from "../../laws/tolerance.ts";
import { SUMMARY_FIELDS, SUMMARY_PERCENTILES } from "../../model/functions.ts";
import { mean, nearestIndex } from "../../model/statistics.ts";
import type { SamplesRequest } from "../../port/request.ts";
import type { Failure } from "./failure.ts";
import type { Variant } from "./variant.ts";

/** The cause of a number that comes back with its last bit changed. */
export const NUMBER_TEXT = "number-text";

interface Expectation {
  readonly value: number;
  /** Whether another value differs from it by rounding alone. */
  readonly roundsTo: (got: number) => boolean;
  /** Where it comes from. */
  readonly reason: string;
  /** For a value that differs by rounding: what the port should do for Go's bits, or the cause that says so. */
  readonly remedy: (got: number) => { cure?: string; cause?: string };
}

const NOTHING: Expectation = { value: 0, roundsTo: () => false, reason: "there are no samples", remedy: () => ({}) };

function expectPercentile(sorted: ArrayLike<number>, p: number, { percentile }: Variant): Expectation {
  const n = sorted.length;
  if (n === 0) return NOTHING;
  const values = percentile
    ? PERCENT_OF.map((percentOf) => percentile(sorted, (count) => percentOf(p, count), p))
    : roundedIndices(p, n).map((index) => sorted[index]);
  // A variant may interpolate, in a few roundings of the two samples involved.
  const slack = percentile ? n * 2 ** -48 * Math.max(Math.abs(sorted[0]), Math.abs(sorted[n - 1])) : 0;
  return {
    value: values[0],
    roundsTo: (got) =>
      values.some((value) => survivesText(value, got) || (!includes(sorted, value) && Math.abs(got - value) <= slack)),
    reason: `the reference sorts the ${n} sample${n === 1 ? "" : "s"} and takes rank ${nearestIndex(p, n) + 1}, counting from 1`,
    remedy: (got) =>
      values.includes(got)
        ? { cause: "rank-rounding", cure: "For Go's rank, divide first, and take no epsilon off: ceil(p / 100 * n)." }
        : { cause: NUMBER_TEXT },
  };
}

function includes(list: ArrayLike<number>, value: number): boolean {
  return Array.prototype.includes.call(list, value);
}

function expectMean(samples: readonly number[], variant: Variant): Expectation {
  if (samples.length === 0) return NOTHING;
  const value = (variant.mean ?? mean)(samples);
  return {
    value,
    roundsTo: (got) => Object.is(got, value) || Math.abs(got - value) <= meanBound(samples),
    reason: `the reference adds the samples and divides by ${samples.length}`,
    remedy: () => ({ cure: "For Go's bits, add the samples in their order with a plain loop, then divide once." }),
  };
}

export function expectStatistics(request: SamplesRequest, variant: Variant): Expectation[] {
  const { samples } = request;
  if (request.name === "mean") return [expectMean(samples, variant)];
  const sorted = variant.sort?.(samples) ?? Float64Array.from(samples).sort();
  if (request.name === "percentile") return [expectPercentile(sorted, request.p, variant)];
  const [p50, p99, p100] = SUMMARY_PERCENTILES.map((p) => expectPercentile(sorted, p, variant));
  // A port with its own idea of a percentile may still take the maximum apart from it.
  const greatest = variant.max?.(samples) ?? samples.reduce((a, b) => Math.max(a, b), samples[0] ?? 0);
  const max = { ...p100, value: greatest, roundsTo: (got: number) => !variant.max && p100.roundsTo(got) };
  return [p50, p99, max, expectMean(samples, variant)];
}

/** Compares the echo of `percentile` with the samples that were sent. */
function compareEcho(request: SamplesRequest, actual: Float64Array, value: number): Failure | undefined {
  const sent = request.samples;
  const inexact = actual.findIndex((got, i) => i > 0 && got !== sent[i - 1]);
  if (request.name !== "percentile" || inexact < 0) return undefined;
  const shown = { stage: "percentile", requests: [request], expected: [value].concat(sent), actual } as const;
  const index = actual.findIndex((got, i) => i > 0 && !survivesText(sent[i - 1], got));
  if (index < 0) {
    const message = `Sample ${inexact - 1} comes back as ${actual[inexact]}, not ${sent[inexact - 1]}.`;
    return { ...shown, verdict: "close", index: inexact, cause: NUMBER_TEXT, message };
  }
  const [sentInOrder, gotInOrder] = [Float64Array.from(sent).sort(), actual.slice(1).sort()];
  if (gotInOrder.every((got, i) => survivesText(sentInOrder[i], got))) {
    const message = "`percentile` reorders its caller's samples. The reference sorts a copy.";
    return { ...shown, verdict: "wrong", index, cause: "changes-input", message };
  }
  const message = `Sample ${index - 1} comes back changed. The reference leaves its samples alone.`;
  return { ...shown, verdict: "wrong", index, message };
}

export function compareStatistics(
  request: SamplesRequest,
  actual: Float64Array,
  variant: Variant,
): Failure | undefined {
  const expectations = expectStatistics(request, variant);
  const expected = expectations.map(({ value }) => value);
  const stage = request.name === "summarize" ? "summary" : request.name;
  const shown = { stage, requests: [request], expected, actual: actual.subarray(0, expected.length) } as const;
  const says = (i: number): string => {
    const name = { percentile: `P${request.p}`, mean: "The mean", summary: `The summary's ${SUMMARY_FIELDS[i]}` }[
      stage
    ];
    return `${name} is ${actual[i]}, not ${expected[i]}`;
  };

  const wrong = expectations.findIndex(({ value, roundsTo }, i) => actual[i] !== value && !roundsTo(actual[i]));
  if (wrong >= 0)
    return { ...shown, verdict: "wrong", index: wrong, message: `${says(wrong)}: ${expectations[wrong].reason}.` };
  const ofEcho = compareEcho(request, actual, expected[0]);
  const index = expected.findIndex((value, i) => actual[i] !== value);
  if (ofEcho?.verdict === "wrong" || index < 0) return ofEcho;
  const { cure = "", cause } = expectations[index].remedy(actual[index]);
  return { ...shown, verdict: "close", index, cause, message: `${says(index)}, by rounding alone. ${cure}`.trim() };
}
