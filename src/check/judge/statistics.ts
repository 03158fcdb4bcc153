// Compares a port's percentile, mean or summary with the reference's.
import { isWithinTextRounding, PERCENT_FORMULAS, roundedIndices } from "../../laws/tolerance.ts";
import { meanBound } from "../../mean-bound.ts";
import { SUMMARY_FIELDS, SUMMARY_PERCENTILES } from "../../model/functions.ts";
import { scan, select } from "../../model/select.ts";
import { mean } from "../../model/statistics.ts";
import { CHANGES_INPUT } from "../../port/connection.ts";
import type { ByName } from "../../port/named.ts";
import { resultLength, type SamplesRequest } from "../../port/request.ts";
import { firstDifference, isSameNumber } from "./difference.ts";
import type { Failure } from "./failure.ts";
import type { Variant } from "./variant.ts";

/** The id of the cause for a port that loses the last bit of a number as it parses or prints it. */
export const NUMBER_TEXT_CAUSE = "number-text";
const RANK_ROUNDING = "rank-rounding";

/** The right value of one statistic, and which other values count as rounding. */
export interface Expectation {
  readonly value: number;
  /** Whether `got` differs from `value` by rounding alone. */
  readonly roundsTo: (got: number) => boolean;
  /** For a value that differs by rounding, returns why: RANK_ROUNDING or NUMBER_TEXT_CAUSE. */
  readonly causeOf?: (got: number) => string;
}

/** With no samples, every statistic is exactly 0. */
const EXPECT_ZERO: Expectation = { value: 0, roundsTo: () => false };

/** `values[0]` is the right value. The others come from a rank that was rounded the other way. */
function expectOneOf(
  values: number[],
  isWithinSlack: (value: number, got: number) => boolean = () => false,
): Expectation {
  return {
    value: values[0],
    roundsTo: (got) => values.some((value) => isWithinTextRounding(value, got) || isWithinSlack(value, got)),
    causeOf: (got) => (values.includes(got) ? RANK_ROUNDING : NUMBER_TEXT_CAUSE),
  };
}

function expectPercentiles(
  samples: readonly number[],
  ps: readonly number[],
  { sort, percentile }: Variant,
): Expectation[] {
  if (samples.length === 0) return ps.map(() => EXPECT_ZERO);
  if (!sort && !percentile) {
    const found = scan(new Float64Array(samples), samples.length);
    return ps.map((p) => expectOneOf(select(found, [...new Set(roundedIndices(p, samples.length))])));
  }
  const sorted = sort?.(samples) ?? new Float64Array(samples).sort();
  const n = sorted.length;
  if (!percentile) return ps.map((p) => expectOneOf(roundedIndices(p, n).map((index) => sorted[index])));
  // A variant (a faulty percentile that the explanation tries out) may interpolate between two samples, so allow for
  // the rounding in that.
  const slack = n * 2 ** -48 * Math.max(Math.abs(sorted[0]), Math.abs(sorted[n - 1]));
  const isWithinSlack = (value: number, got: number): boolean =>
    Math.abs(got - value) <= slack && !sorted.includes(value);
  return ps.map((p) =>
    expectOneOf(
      PERCENT_FORMULAS.map((percentOf) => percentile(sorted, (count) => percentOf(p, count), p)),
      isWithinSlack,
    ),
  );
}

function expectMean(samples: readonly number[], variant: Variant): Expectation {
  if (samples.length === 0) return EXPECT_ZERO;
  const value = (variant.mean ?? mean)(samples);
  return { value, roundsTo: (got) => Math.abs(got - value) <= meanBound(samples) };
}

/** Returns one expectation for each number of the answer. Pass `{}` as the variant for the book's own statistics. */
export function expectStatistics(request: SamplesRequest, variant: Variant): Expectation[] {
  const { samples } = request;
  if (request.name === "mean") return [expectMean(samples, variant)];
  if (request.name === "percentile") return expectPercentiles(samples, [request.p], variant);
  const ps = variant.summary ?? SUMMARY_PERCENTILES;
  const [p50, p99, p100] = expectPercentiles(samples, ps, variant);
  // Expect the true maximum even if the percentile is faulty, since a port may find the maximum by a separate loop.
  const greatest =
    variant.max?.(samples) ??
    (variant.sort || variant.percentile ? expectPercentiles(samples, [100], {})[0] : p100).value;
  const max = { ...p100, value: greatest, roundsTo: (got: number) => !variant.max && p100.roundsTo(got) };
  return [p50, p99, ps[2] === 100 ? max : p100, expectMean(samples, variant)];
}

/** Compares the "echo", the samples that a port may print back after its result, with the samples that were sent. */
function compareEcho(request: SamplesRequest, actual: Float64Array, values: number[]): Failure | undefined {
  const { name, samples: sent } = request;
  const echo = actual.subarray(values.length);
  const inexact = echo.findIndex((got, i) => !isSameNumber(got, sent[i]));
  if (inexact < 0) return undefined;
  const shown = { kind: "mismatch" as const, requests: [request], expected: values.concat(sent), actual };
  const changed = echo.findIndex((got, i) => !isWithinTextRounding(sent[i], got));
  if (changed < 0) {
    const message = `Sample ${inexact} comes back as ${echo[inexact]}, not ${sent[inexact]}.`;
    return { ...shown, verdict: "close", index: values.length + inexact, cause: NUMBER_TEXT_CAUSE, message };
  }
  const index = values.length + changed;
  const sentInOrder = new Float64Array(sent).sort();
  if (echo.toSorted().every((got, i) => isWithinTextRounding(sentInOrder[i], got))) {
    const message = `\`${name}\` reorders its caller's samples. The reference leaves them as they are.`;
    return { ...shown, verdict: "wrong", index, cause: CHANGES_INPUT, message };
  }
  const message = `After \`${name}\`, sample ${changed} comes back as ${echo[changed]}, not ${sent[changed]}.`;
  return { ...shown, verdict: "wrong", index, message };
}

/**
 * Compares a statistic's answer with `expectations`: one for each number of the answer, and then one for each entry of
 * `named`. If the port prints its samples back, they must be unchanged.
 */
export function compareStatistics(
  request: SamplesRequest,
  answer: Float64Array,
  expectations: readonly Expectation[],
  named: ByName<number> = {},
): Failure | undefined {
  const { name, p } = request;
  const length = resultLength(request);
  const names = [...(name === "summarize" ? SUMMARY_FIELDS : [name]), ...Object.keys(named)];
  const expected = expectations.map(({ value }) => value);
  const actual = [...answer.subarray(0, length), ...Object.values(named)];
  const difference = firstDifference(expected, actual, (i) => expectations[i].roundsTo(actual[i]));
  const echoed = difference?.verdict === "wrong" ? undefined : compareEcho(request, answer, expected.slice(0, length));
  if (!difference || echoed?.verdict === "wrong") return echoed;

  const { index, verdict, comparison } = difference;
  const cause = verdict === "close" ? expectations[index].causeOf?.(actual[index]) : undefined;
  const subject = { percentile: `P${p}`, mean: "The mean", summarize: `The summary's ${names[index]}` }[name];
  const rule =
    cause === RANK_ROUNDING ? " The reference takes ceil(p / 100 * n), in that order and with no epsilon." : "";
  return {
    kind: "mismatch",
    verdict,
    message: `${subject} is ${comparison}${rule}`,
    requests: [request],
    index,
    names,
    expected,
    actual,
    cause,
  };
}
