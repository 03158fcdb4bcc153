// A run in which a draw lies at the loss rate, or next to it. There a last bit decides whether an attempt is lost.
import { isWithinTextRounding, ulp } from "../../laws/tolerance.ts";
import { OutOfDraws } from "../../model/draws.ts";
import { traceOn } from "../../model/trace.ts";
import type { Ask } from "../../port/connection.ts";
import { type SimulateRequest, singleMessageRun } from "../../port/request.ts";
import type { JudgingContext } from "./context.ts";
import { compareDelays } from "./delays.ts";
import type { Failure, Judgement } from "./failure.ts";
import { predict } from "./predict.ts";
import type { Prediction } from "./prediction.ts";
import { NUMBER_TEXT } from "./statistics.ts";

/** A run whose answer is not the predicted one. */
export interface WrongRun {
  readonly run: SimulateRequest;
  readonly actual: Float64Array;
  readonly prediction: Prediction;
  readonly failure: Failure;
  readonly ask: Ask;
  readonly judging: JudgingContext;
}

/** A port may scale both sides of its test for loss, or take both from 1. That rounds each by 2^-52 at most. */
export const THRESHOLD_ROUNDING = 2 ** -51;

/** Whether moving the loss rate by `gap` changes what becomes of some draw. */
function changesLosses({ run, prediction: { draws, trace } }: WrongRun, gap: number): boolean {
  const lossRate = run.lossRate + gap;
  if (!draws || lossRate < 0 || lossRate >= 1) return false;
  try {
    return traceOn(draws, { ...run, lossRate }).retries.some((retries, i) => retries !== trace.retries[i]);
  } catch (error) {
    // The listed draws ran out, so it lost more than before.
    if (error instanceof OutOfDraws) return true;
    throw error;
  }
}

/** Whether some draw of the run lies within `gap` of the loss rate. */
export function hasDrawNearLossRate(wrongRun: WrongRun, gap: number): boolean {
  return changesLosses(wrongRun, -gap) || changesLosses(wrongRun, gap);
}

/**
 * A port that misreads the last bit of the loss rate decides a tie the other way. To see that, this sends the same
 * number as the RTT of a run with no loss, whose one delay must be exactly half of it.
 */
async function judgeLossParsing({ ask, run }: WrongRun): Judgement {
  const half = run.lossRate / 2;
  const trip = singleMessageRun(half);
  const actual = await ask(trip);
  if (actual[0] === half || !isWithinTextRounding(half, actual[0])) return undefined;
  const message = `With an RTT of ${trip.rttMs}, the delay is ${actual[0]}, which is not exactly half of it.`;
  const values = { index: 0, expected: [half], actual };
  return { kind: "mismatch", verdict: "close", cause: NUMBER_TEXT, message, requests: [trip], ...values };
}

/** Where a draw is within rounding of the loss rate, either outcome will do. One that is equal to it gets through. */
async function judgeLossRounding(wrongRun: WrongRun): Judgement {
  const { ask, judging, run, actual, prediction, failure } = wrongRun;
  if (prediction.source !== "go") return undefined;
  const isTie = changesLosses(wrongRun, ulp(run.lossRate));
  const gaps = isTie ? [-THRESHOLD_ROUNDING] : [-THRESHOLD_ROUNDING, THRESHOLD_ROUNDING];
  for (const gap of gaps.filter((one) => changesLosses(wrongRun, one))) {
    const other = await predict(ask, { ...run, lossRate: run.lossRate + gap }, "go", judging);
    if (!other || compareDelays(run, other, actual)?.verdict === "wrong") continue;
    const message =
      "A draw is within rounding of the loss rate, and the port decides that attempt the other way than Go. " +
      "The reference compares the two as they are: draw < lossRate.";
    return { ...failure, verdict: "close", part: "retransmission", message };
  }
  return undefined;
}

/** Gives a failure that is `close` where rounding at the threshold explains a mismatch, and nothing otherwise. */
export async function judgeThreshold(wrongRun: WrongRun): Judgement {
  if (!hasDrawNearLossRate(wrongRun, THRESHOLD_ROUNDING)) return undefined;
  const [misread, rounded] = await Promise.all([judgeLossParsing(wrongRun), judgeLossRounding(wrongRun)]);
  return misread ?? rounded;
}
