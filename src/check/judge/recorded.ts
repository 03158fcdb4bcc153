// Compares a port's answer with the one in a recording of the user's modified simulator.
import type { Answer, Ask } from "../../port/connection.ts";
import { formatValue, namesOnlyInSecond, respellNames } from "../../port/named.ts";
import type { Request, SamplesRequest } from "../../port/request.ts";
import { excerpt } from "../../port/text.ts";
import type { Recorded } from "../plan/recording.ts";
import { isMarker, isWithin } from "./difference.ts";
import type { Failure, Judgement } from "./failure.ts";
import type { DelaySlack } from "./recorded-bound.ts";
import { judgeRun } from "./recorded-run.ts";
import { flattenPair, makeStatisticBound, type ValuePair } from "./results.ts";
import { STALE_RECORDING, whyStale } from "./stale.ts";
import { compareStatistics, type Expectation, expectStatistics } from "./statistics.ts";

/**
 * Compares three things in turn: the statistic's standard numbers, the numbers in any extra summary values
 * (`furtherNumbers`), and the samples that the port prints back after its result.
 */
function compareNumbers(
  request: SamplesRequest,
  { answer: recordedNumbers, marker, changesSamples }: Recorded,
  answer: Answer,
  furtherNumbers: readonly ValuePair[],
): Failure | undefined {
  // Leave out the sentinels for dropped messages (`isMarker`), since a huge one would widen every tolerance.
  const samples = request.samples.filter((sample) => !isMarker(sample, marker));
  let bound: ((value: number) => number) | undefined;
  const expectNear = (value: number): Expectation => ({
    value,
    roundsTo(actual) {
      bound ??= makeStatisticBound(samples);
      return value !== marker && isWithin(bound(value), actual, value);
    },
  });
  // Choose the tolerance for each recorded value:
  // - If it equals the book's value, use the book's tolerance.
  // - Otherwise the recorded program may sum or interpolate, so use `makeStatisticBound`.
  // - If it differs but is within the book's tolerance (the neighbouring rank, say), accept either tolerance.
  const expectations = expectStatistics({ ...request, samples }, {}).map((book, i): Expectation => {
    const { value, roundsTo } = expectNear(recordedNumbers[i]);
    if (value === book.value) return { value, roundsTo: book.roundsTo };
    return { value, roundsTo: (actual) => roundsTo(actual) || (book.roundsTo(value) && book.roundsTo(actual)) };
  });

  const differing = furtherNumbers.filter(({ expected, actual }) => expected !== actual);
  expectations.push(...differing.map(({ expected }) => expectNear(Number(expected))));
  const named = Object.fromEntries(differing.map(({ path, actual }) => [path, Number(actual)]));
  // If the recorded program changed its samples, the port may too, so ignore the samples that the port prints back.
  const compared = changesSamples ? answer.subarray(0, recordedNumbers.length) : answer;
  return compareStatistics(request, compared, expectations, named);
}

function judgeStatistic(request: SamplesRequest, recorded: Recorded, answer: Answer): Failure | undefined {
  const wrong = (message: string): Failure => ({ kind: "violation", verdict: "wrong", message, requests: [request] });
  const { named: expectedResults = {} } = recorded;
  const results = respellNames(expectedResults, answer.named ?? {});
  const missing = namesOnlyInSecond(results, expectedResults);
  const stale = whyStale("result", namesOnlyInSecond(expectedResults, results), missing);
  if (missing.length > 0) return wrong(stale ?? `The summary has no ${missing.join(" and no ")}.`);

  const pairs = Object.entries(expectedResults).flatMap(([path, expected]) =>
    flattenPair({ path, expected, actual: results[path] }),
  );
  const isNumeric = (pair: ValuePair): boolean => typeof pair.expected === "number" && typeof pair.actual === "number";
  const numberFailure = compareNumbers(request, recorded, answer, pairs.filter(isNumeric));
  if (numberFailure?.verdict === "wrong") return numberFailure;
  const unequal = pairs.find((pair) => !isNumeric(pair) && pair.expected !== pair.actual);
  if (unequal) {
    const [actual, expected] = [unequal.actual, unequal.expected].map((value) => excerpt(formatValue(value)));
    return wrong(`The summary's ${unequal.path} is ${actual}, not ${expected}.`);
  }
  return stale ? { ...wrong(stale), verdict: "unchecked", cause: STALE_RECORDING } : numberFailure;
}

/** Rejects if the port refuses the request. The caller, `judgeCase`, decides whether that refusal is right. */
export async function judgeRecorded(ask: Ask, request: Request, recorded: Recorded, slack: DelaySlack): Judgement {
  const answer = await ask(request);
  if (recorded.refused) {
    const message = "The recorded program refuses this request with an error, and the port answers it.";
    return { kind: "violation", verdict: "wrong", message, requests: [request] };
  }
  if (request.name === "simulate") return judgeRun(request, recorded, answer, slack);
  return judgeStatistic(request as SamplesRequest, recorded, answer);
}
