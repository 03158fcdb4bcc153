// Compares an answer with the one that a team's own reference gave.
import type { Answer, Ask } from "../../port/connection.ts";
import { formatValue, namesMissingFrom, respellNames } from "../../port/named.ts";
import type { Request, SamplesRequest } from "../../port/request.ts";
import { excerpt } from "../../port/text.ts";
import type { Recorded } from "../plan/recording.ts";
import { isWithin } from "./difference.ts";
import type { Failure, Judgement } from "./failure.ts";
import { judgeRun } from "./recorded-run.ts";
import { type Pair, pairsOf, resultBound, sumBound } from "./results.ts";
import { STALE_RECORDING, whyStale } from "./stale.ts";
import { compareStatistics, type Expectation, expectStatistics } from "./statistics.ts";

function within(bound: (value: number) => number, value: number): Expectation {
  return { value, roundsTo: (got) => isWithin(bound(value), got, value) };
}

/** `further` are the numbers in the further results of a summary. */
function compareNumbers(
  request: SamplesRequest,
  recorded: Recorded,
  answer: Answer,
  further: Pair[],
): Failure | undefined {
  // A statistic that has the book's value rounds as the book's does. One that has another may add or interpolate.
  const ofOwn = expectStatistics(request, {}).map(({ value, roundsTo }, i) =>
    value === recorded.answer[i] ? { value, roundsTo } : within(sumBound(request.samples), recorded.answer[i]),
  );
  const differing = further.filter(({ wanted, got }) => wanted !== got);
  const bound = differing.length > 0 ? resultBound(request.samples) : () => 0;
  const expectations = [...ofOwn, ...differing.map(({ wanted }) => within(bound, Number(wanted)))];
  const named = Object.fromEntries(differing.map(({ name, got }) => [name, Number(got)]));
  // Where the reference changes its samples, the port may too. So its echo of them is left out.
  const seen = recorded.changesSamples ? answer.subarray(0, recorded.answer.length) : answer;
  return compareStatistics(request, seen, expectations, named);
}

function judgeStatistic(request: SamplesRequest, recorded: Recorded, answer: Answer): Failure | undefined {
  const wrong = (message: string): Failure => ({ kind: "violation", verdict: "wrong", message, requests: [request] });
  const { named: results = {} } = recorded;
  const given = respellNames(results, answer.named ?? {});
  const stale = whyStale("result", results, given);
  const missing = namesMissingFrom(given, results);
  if (missing.length > 0) return wrong(stale ?? `The summary has no ${missing.join(" and no ")}.`);

  const pairs = pairsOf(results, given);
  const isOfNumbers = ({ wanted, got }: Pair): boolean => typeof wanted === "number" && typeof got === "number";
  const ofNumbers = compareNumbers(request, recorded, answer, pairs.filter(isOfNumbers));
  if (ofNumbers?.verdict === "wrong") return ofNumbers;
  const unequal = pairs.find((pair) => !isOfNumbers(pair) && pair.wanted !== pair.got);
  if (unequal) {
    const [got, wanted] = [unequal.got, unequal.wanted].map((value) => excerpt(formatValue(value)));
    return wrong(`The summary's ${unequal.name} is ${got}, not ${wanted}.`);
  }
  return stale ? { ...wrong(stale), verdict: "unchecked", cause: STALE_RECORDING } : ofNumbers;
}

/** Where the port refuses the request, this rejects. `attempt` decides whether that is a fault. */
export async function judgeRecorded(ask: Ask, request: Request, recorded: Recorded, clockOrigin = 0): Judgement {
  const answer = await ask(request);
  if (recorded.refused) {
    const message = "The recorded program refuses this request with an error, and the port answers it.";
    return { kind: "violation", verdict: "wrong", message, requests: [request] };
  }
  if (request.name === "simulate") return judgeRun(request, recorded, answer, clockOrigin);
  return judgeStatistic(request as SamplesRequest, recorded, answer);
}
