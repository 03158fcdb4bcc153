// Compares an answer with the one that a team's own reference gave. Nothing is known here of how that came about, so
// the bounds on rounding are wider than for the book's model.
import { largest, mostRetries, roundingBound } from "../../laws/tolerance.ts";
import { SUMMARY_FIELDS } from "../../model/functions.ts";
import type { Answer, Ask } from "../../port/connection.ts";
import { spellingIn } from "../../port/named.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import type { LongRun, Recorded } from "../plan/recording.ts";
import { digest, finiteSum } from "./digest.ts";
import type { Failure, Judgement } from "./failure.ts";
import { compareEcho, expectStatistics, stageOf, subjectOf } from "./statistics.ts";

/** Roundings of the clock that a team's own logic may add to each delay, beside those of the retransmissions. */
const FURTHER_ROUNDINGS = 1024;

const isSame = (a: number, b: number): boolean => a === b || (Number.isNaN(a) && Number.isNaN(b));

/** An infinite value has an infinite bound, which must not excuse it. */
function isWithin(bound: number, got: number, wanted: number): boolean {
  return isSame(got, wanted) || (Number.isFinite(got - wanted) && Math.abs(got - wanted) <= bound);
}

/**
 * How far rounding may move each delay. Behind a send window a message waits for every earlier one, whatever the
 * interval, so it may collect a rounding for each of their attempts. Where messages are dropped, a delay may belong to
 * a later message than its place says.
 */
function boundFor(run: SimulateRequest, delays: Float64Array, clockOrigin: number): (i: number) => number {
  const dropped = run.count - delays.length;
  const origin = clockOrigin + dropped * run.intervalMs;
  const earlierAttempts = (i: number): number => (i + dropped) / (1 - run.lossRate);
  return roundingBound(run, delays, FURTHER_ROUNDINGS + mostRetries(run.lossRate), origin, earlierAttempts);
}

/** Whether the sum shows a wrong delay among those that were not kept. It may round once more for each addition. */
function hasWrongSum(long: LongRun, actual: Float64Array, bound: (i: number) => number): boolean {
  const ofDelays = finiteSum(actual.map((_, i) => bound(i)));
  const ofAdding = actual.length * 2 ** -52 * finiteSum(actual.map(Math.abs));
  return !isWithin(ofDelays + ofAdding, finiteSum(actual), long.sum);
}

function compareRun(
  run: SimulateRequest,
  { answer, long }: Recorded,
  actual: Float64Array,
  clockOrigin: number,
): Failure | undefined {
  const { length, indices } = long ?? { length: answer.length, indices: [...answer.keys()] };
  const isExact = long ? digest(actual) === long.sha256 : answer.every((delay, i) => isSame(actual[i], delay));
  if (isExact && actual.length === length) return undefined;

  const bound = boundFor(run, actual, clockOrigin);
  const wrong = indices.findIndex((at, i) => !isWithin(bound(at), actual[at], answer[i]));
  // Only the first delays of a long run are kept with no gap between them.
  const shown = {
    stage: "delays",
    requests: [run],
    expected: answer.filter((_, i) => indices[i] === i),
    actual,
  } as const;
  const says = (i: number): string => {
    const subject = length === run.count ? `Message ${indices[i]} has a delay of` : `Delay ${indices[i]} is`;
    return `${subject} ${actual[indices[i]]}, not ${answer[i]}`;
  };
  if (actual.length !== length) {
    const message = `The answer has ${actual.length} delay${actual.length === 1 ? "" : "s"}, where the recording has ${length}.`;
    return { ...shown, verdict: "wrong", message };
  }
  if (wrong >= 0) return { ...shown, verdict: "wrong", index: indices[wrong], message: `${says(wrong)}.` };
  if (long && hasWrongSum(long, actual, bound)) {
    const message = `The ${indices.length} delays that the recording keeps are right, but all add up to ${finiteSum(actual)}, not ${long.sum}.`;
    return { ...shown, verdict: "wrong", message };
  }
  const inexact = indices.findIndex((at, i) => !isSame(actual[at], answer[i]));
  if (inexact >= 0)
    return { ...shown, verdict: "close", index: indices[inexact], message: `${says(inexact)}, by rounding alone.` };
  const message =
    "Some delay that the recording does not keep has other bits. The sum of all differs by rounding at most.";
  return { ...shown, verdict: "close", message };
}

/** For each recorded number of a statistic: whether another value differs from it by rounding alone. */
function roundingsOf(request: SamplesRequest, { answer, named = {} }: Recorded): ((got: number) => boolean)[] {
  const scale = largest(request.samples.map(Math.abs));
  const ofTheBook = expectStatistics(request, {});
  // A changed statistic may add or interpolate: a few roundings for each sample. An unchanged one rounds as the book's.
  const ofOwn = answer.map(
    (wanted, i) => (got: number) =>
      wanted === ofTheBook[i].value
        ? isSame(got, wanted) || ofTheBook[i].roundsTo(got)
        : isWithin((request.samples.length + 2) * 2 ** -48 * scale, got, wanted),
  );
  // A standard deviation may be the root of a difference that cancels, which keeps only half of the digits. A variance
  // is on the scale of the squares, so it also gets a share of its own size.
  const ofNamed = Object.values(named).map(
    (wanted) => (got: number) => isWithin(2 ** -22 * scale + 2 ** -40 * Math.abs(wanted), got, wanted),
  );
  return [...ofOwn, ...ofNamed];
}

function compareStatistic(request: SamplesRequest, recorded: Recorded, answer: Answer): Failure | undefined {
  const { named = {}, changesSamples } = recorded;
  const { named: given = {} } = answer;
  const names = [...(request.name === "summarize" ? SUMMARY_FIELDS : [request.name]), ...Object.keys(named)];
  const expected = [...recorded.answer, ...Object.values(named)];
  const own = Array.from(answer.subarray(0, recorded.answer.length));
  const stage = stageOf(request);
  const spellings = Object.keys(named).map((name) => spellingIn(given, name));
  const missing = Object.keys(named).filter((_, i) => spellings[i] === undefined);
  if (missing.length > 0) {
    const message = `The summary has no ${missing.join(" and no ")}.`;
    return { verdict: "wrong", stage, message, requests: [request], names, expected, actual: own };
  }

  const actual = [...own, ...spellings.map((name) => given[name as string])];
  const failureAt = (index: number, verdict: "wrong" | "close", end: string): Failure => {
    const message = `${subjectOf(request, names[index])} is ${actual[index]}, not ${expected[index]}${end}`;
    return { verdict, stage, message, requests: [request], index, names, expected, actual };
  };
  const inexact = expected.findIndex((wanted, i) => !isSame(actual[i], wanted));
  const wrong = inexact < 0 ? -1 : roundingsOf(request, recorded).findIndex((roundsTo, i) => !roundsTo(actual[i]));
  if (wrong >= 0) return failureAt(wrong, "wrong", ".");
  const ofEcho = changesSamples ? undefined : compareEcho(request, answer, [...recorded.answer]);
  if (ofEcho?.verdict === "wrong" || inexact < 0) return ofEcho && { ...ofEcho, stage };
  return failureAt(inexact, "close", ", by rounding alone.");
}

/** Where the port refuses the request, this rejects. `attempt` decides whether that is a fault. */
export async function judgeRecorded(ask: Ask, request: Request, recorded: Recorded, clockOrigin = 0): Judgement {
  const answer = await ask(request);
  if (recorded.refused) {
    const message = "The recorded program refuses this request with an error, and the port answers it.";
    return {
      verdict: "wrong",
      stage: "samples" in request ? stageOf(request) : "delays",
      message,
      requests: [request],
    };
  }
  if (request.name === "simulate") return compareRun(request, recorded, answer, clockOrigin);
  return compareStatistic(request as SamplesRequest, recorded, answer);
}
