// Compares an answer with the one that a team's own reference gave. Nothing is known here of that program's arithmetic,
// so the bounds on rounding are wider than the book's. They are allowances, and not proofs. A float32 is still wrong.
import { largest, mostRetries, roundingBound } from "../../laws/tolerance.ts";
import type { Answer, Ask } from "../../port/connection.ts";
import { spellingIn } from "../../port/named.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import type { Recorded } from "../plan/recording.ts";
import { compareDelays } from "./delays.ts";
import { isWithin } from "./difference.ts";
import { digest, finiteSum } from "./digest.ts";
import type { Failure, Judgement } from "./failure.ts";
import { compareStatistics, type Expectation, expectStatistics } from "./statistics.ts";

/** Roundings of the clock that a team's own logic may add to each delay, beside those of the retransmissions. */
const FURTHER_ROUNDINGS = 1024;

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

/** How far rounding may move the sum of the delays: the bound of each, and one more rounding for each addition. */
function boundOfSum(delays: Float64Array, bound: (i: number) => number): number {
  return finiteSum(delays.map((_, i) => bound(i))) + delays.length * 2 ** -52 * finiteSum(delays.map(Math.abs));
}

function judgeRun(
  run: SimulateRequest,
  { answer, long }: Recorded,
  actual: Float64Array,
  clockOrigin: number,
): Failure | undefined {
  const { length, indices } = long ?? { length: answer.length, indices: [...answer.keys()] };
  // Only the first delays of a long run are kept with no gap between them, so only those can be shown.
  const shown = { requests: [run], expected: answer.filter((_, i) => indices[i] === i), actual };
  if (actual.length !== length) {
    const message = `The answer has ${actual.length} delay${actual.length === 1 ? "" : "s"}, where the recording has ${length}.`;
    return { ...shown, verdict: "wrong", message };
  }
  if (long && digest(actual) === long.sha256) return undefined;

  // A delay that the recording does not keep is taken to be right here. The sum tests those.
  const delays = actual.slice();
  for (const [i, at] of indices.entries()) delays[at] = answer[i];
  const bound = boundFor(run, actual, clockOrigin);
  const ofKept = compareDelays(run, { delays, bound }, actual);
  if (!long || ofKept?.verdict === "wrong") return ofKept && { ...ofKept, ...shown };
  const kept = `The recording keeps ${indices.length} delays of this run, and those are right.`;
  if (!isWithin(boundOfSum(actual, bound), finiteSum(actual), long.sum)) {
    return {
      ...shown,
      verdict: "wrong",
      message: `${kept} But the sum of all is ${finiteSum(actual)}, not ${long.sum}.`,
    };
  }
  const message = `${kept} Some other delay differs, but the sum of all is right to within rounding.`;
  return { verdict: "close", message, ...ofKept, ...shown };
}

/** One for each recorded number of a statistic. */
function expectRecorded(request: SamplesRequest, { answer, named = {} }: Recorded): Expectation[] {
  const scale = largest(request.samples.map(Math.abs));
  const within = (bound: number, value: number): Expectation => ({
    value,
    roundsTo: (got) => isWithin(bound, got, value),
  });
  // A statistic that has the book's value rounds as the book's does. One that has another may add or interpolate, with
  // a few roundings for each sample.
  const ofOwn = expectStatistics(request, {}).map(({ value, roundsTo }, i) =>
    value === answer[i] ? { value, roundsTo } : within((request.samples.length + 2) * 2 ** -48 * scale, answer[i]),
  );
  // A standard deviation may be the root of a difference that cancels, which keeps only half of the digits. A variance
  // is on the scale of the squares, so it also gets a share of its own size.
  const ofNamed = Object.values(named).map((value) => within(2 ** -22 * scale + 2 ** -40 * Math.abs(value), value));
  return [...ofOwn, ...ofNamed];
}

function judgeStatistic(request: SamplesRequest, recorded: Recorded, answer: Answer): Failure | undefined {
  const { named: given = {} } = answer;
  const names = Object.keys(recorded.named ?? {});
  const missing = names.filter((name) => !spellingIn(given, name));
  if (missing.length > 0) {
    return { verdict: "wrong", message: `The summary has no ${missing.join(" and no ")}.`, requests: [request] };
  }
  const named = Object.fromEntries(names.map((name) => [name, given[spellingIn(given, name) as string]]));
  // Where the reference changes its samples, the port may too. So its echo of them is left out.
  const seen = recorded.changesSamples ? answer.subarray(0, recorded.answer.length) : answer;
  return compareStatistics(request, seen, expectRecorded(request, recorded), named);
}

/** Where the port refuses the request, this rejects. `attempt` decides whether that is a fault. */
export async function judgeRecorded(ask: Ask, request: Request, recorded: Recorded, clockOrigin = 0): Judgement {
  const answer = await ask(request);
  if (recorded.refused) {
    const message = "The recorded program refuses this request with an error, and the port answers it.";
    return { verdict: "wrong", message, requests: [request] };
  }
  if (request.name === "simulate") return judgeRun(request, recorded, answer, clockOrigin);
  return judgeStatistic(request as SamplesRequest, recorded, answer);
}
