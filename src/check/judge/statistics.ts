// Compares a port's percentile, mean or summary with the reference's.
import { SUMMARY_FIELDS, SUMMARY_PERCENTILES } from "../../laws/percentile.ts";
import { meanBound, PERCENT_OF, roundedIndices } from "../../laws/tolerance.ts";
import { mean, nearestIndex } from "../../model/statistics.ts";
import type { SamplesRequest } from "../../port/request.ts";
import type { Flaw } from "./flaw.ts";
import type { Variant } from "./variant.ts";

interface Expectation {
  readonly value: number;
  /** Whether another value differs from it by rounding alone. */
  readonly roundsTo: (got: number) => boolean;
  /** Where it comes from. */
  readonly reason: string;
  /** What a port that rounds otherwise should do for Go's bits. */
  readonly cure: string;
  readonly cause?: string;
}

const NOTHING: Expectation = { value: 0, roundsTo: () => false, reason: "there are no samples", cure: "" };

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
      values.some((value) => got === value || (!includes(sorted, value) && Math.abs(got - value) <= slack)),
    reason: `the reference sorts the ${n} sample${n === 1 ? "" : "s"} and takes rank ${nearestIndex(p, n) + 1}, counting from 1`,
    cure: "For Go's rank, divide first: ceil(p / 100 * n).",
    cause: "rank-rounding",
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
    cure: "For Go's bits, add the samples in their order with a plain loop, then divide once.",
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

function changedSamples(request: SamplesRequest, actual: Float64Array, value: number): Flaw | undefined {
  const sent = request.samples;
  const index = actual.findIndex((got, i) => i > 0 && got !== sent[i - 1]);
  if (request.name !== "percentile" || index < 0) return undefined;
  const sorted = Float64Array.from(sent).sort();
  const reordered = actual
    .slice(1)
    .sort()
    .every((got, i) => got === sorted[i]);
  const message = reordered
    ? "`percentile` reorders its caller's samples. The reference sorts a copy."
    : `Sample ${index - 1} comes back changed. The reference leaves its samples alone.`;
  const cause = reordered ? "changes-input" : undefined;
  return {
    verdict: "wrong",
    stage: "percentile",
    message,
    cause,
    requests: [request],
    index,
    expected: [value, ...request.samples],
    actual,
  };
}

export function compareStatistics(request: SamplesRequest, actual: Float64Array, variant: Variant): Flaw | undefined {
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
  const changed = changedSamples(request, actual, expected[0]);
  const index = expected.findIndex((value, i) => actual[i] !== value);
  if (changed || index < 0) return changed;
  const { cure, cause } = expectations[index];
  return { ...shown, verdict: "close", index, cause, message: `${says(index)}, by rounding alone. ${cure}` };
}
