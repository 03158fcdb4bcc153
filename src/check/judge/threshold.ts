// An attempt is lost if draw < lossRate. If the two are equal or nearly so, their last bit decides, and a port that
// merely rounds differently gets very different delays. This file recognises such runs, so that they are `close` and
// not `wrong`.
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
import { NUMBER_TEXT_CAUSE } from "./statistics.ts";

/** A run whose delays are not the predicted ones, with what is needed to send the port more requests about it. */
export interface WrongRun {
  readonly run: SimulateRequest;
  readonly actual: Float64Array;
  readonly prediction: Prediction;
  readonly failure: Failure;
  readonly ask: Ask;
  readonly judging: JudgingContext;
}

/**
 * How far rounding may shift the loss threshold. A port may test `100 * draw < 100 * lossRate`, or `1 - draw > 1 -
 * lossRate`, which rounds each side by 2^-52 at most.
 */
export const THRESHOLD_ROUNDING = 2 ** -51;

/** Whether adding `gap` to the loss rate changes how often some message is lost. */
function changesLosses({ run, prediction: { draws, trace } }: WrongRun, gap: number): boolean {
  const lossRate = run.lossRate + gap;
  if (!draws || lossRate < 0 || lossRate >= 1) return false;
  try {
    return traceOn(draws, { ...run, lossRate }).retries.some((retries, i) => retries !== trace.retries[i]);
  } catch (error) {
    // The list of draws ran out, so more attempts were lost than before.
    if (error instanceof OutOfDraws) return true;
    throw error;
  }
}

/** Whether some draw of the run lies within `gap` of the loss rate. */
export function hasDrawNearLossRate(wrongRun: WrongRun, gap: number): boolean {
  return changesLosses(wrongRun, -gap) || changesLosses(wrongRun, gap);
}

/**
 * Returns a `close` failure if the port parses the last bit of the loss rate wrongly, which would flip a tie. To find
 * out, this sends the same number as the RTT of a one-message run, whose delay must be exactly half of it.
 */
async function judgeLossParsing({ ask, run }: WrongRun): Judgement {
  const half = run.lossRate / 2;
  const trip = singleMessageRun(half);
  const actual = await ask(trip);
  if (actual[0] === half || !isWithinTextRounding(half, actual[0])) return undefined;
  const message = `With an RTT of ${trip.rttMs}, the delay is ${actual[0]}, which is not exactly half of it.`;
  const values = { index: 0, expected: [half], actual };
  return { kind: "mismatch", verdict: "close", cause: NUMBER_TEXT_CAUSE, message, requests: [trip], ...values };
}

/**
 * Returns a `close` failure if the port's delays match Go's at a loss rate that is shifted by rounding. In Go, a draw
 * equal to the loss rate is not a loss. If the run has such a tie, the rate is only shifted down, since shifting it up
 * would excuse a port that uses `<=`.
 */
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

/** Returns a `close` failure if rounding at the loss rate explains the run, and otherwise undefined. */
export async function judgeThreshold(wrongRun: WrongRun): Judgement {
  if (!hasDrawNearLossRate(wrongRun, THRESHOLD_ROUNDING)) return undefined;
  const [misread, rounded] = await Promise.all([judgeLossParsing(wrongRun), judgeLossRounding(wrongRun)]);
  return misread ?? rounded;
}
