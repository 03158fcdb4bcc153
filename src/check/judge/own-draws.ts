// Tests for a port that has its own random generator, whose delays cannot be compared with Go's. Two are statistical
// tests, and one compares the port with itself across a restart.
import { findRandomnessBreach, findStartBreach } from "../../laws/randomness.ts";
import { roundingTolerance } from "../../laws/tolerance.ts";
import type { Ask } from "../../port/connection.ts";
import type { RandomRequest, SimulateRequest } from "../../port/request.ts";
import type { Case } from "./case.ts";
import type { JudgingContext } from "./context.ts";
import { firstDifference } from "./difference.ts";
import type { Judgement } from "./failure.ts";
import { checkDrawRange } from "./known-draws.ts";

/** Tests that the port's `random` gives uniform, independent numbers. */
export async function judgeDraws(ask: Ask, request: RandomRequest): Judgement {
  const draws = await ask(request);
  const { seed, count } = request;
  const impossible = checkDrawRange(request, draws);
  if (impossible || count === 0) return impossible;
  // `findRandomnessBreach` takes a run and its delays. So present each draw as the delay of a run that has only jitter.
  const link = { seed, lossRate: 0, rttMs: 2, jitterMs: 1, rtoFactor: 2, count, intervalMs: 0, streams: count };
  const delays = draws.map((draw) => 1 + draw);
  const breach = findRandomnessBreach(link, delays);
  if (!breach) return undefined;
  const message = `The draws are not uniform and independent. Each was tested as the jitter of a message with a delay of 1 + draw. ${breach.message}`;
  return { kind: "violation", verdict: "wrong", part: "generator", message, requests: [request], actual: draws };
}

/** Sends a short run on many seeds, to catch a generator whose first draws after seeding are biased. */
export async function judgeFirstMessages(ask: Ask, run: SimulateRequest, seeds: readonly bigint[]): Judgement {
  const requests = seeds.map((seed) => ({ ...run, seed }));
  const answers = await Promise.all(requests.map((request) => ask(request)));
  const breach = findStartBreach(run, answers);
  return breach && { ...breach, kind: "violation", verdict: "wrong", requests, actual: answers.at(-1) };
}

type SecondStart = Extract<Case, { kind: "second start" }>;

/** Tests that a restarted port repeats its earlier answer, to within rounding. */
export async function judgeSecondStart(ask: Ask, testCase: SecondStart, judging: JudgingContext): Judgement {
  const { request, answer: expected } = testCase;
  const actual = await ask(request);
  const slack = roundingTolerance(judging.profile.clockOrigin).slack(request, expected);
  const difference = firstDifference(expected, actual, (i) => Math.abs(actual[i] - expected[i]) <= slack(i, 0));
  if (difference?.verdict !== "wrong") return undefined;
  const message = "Two starts of the port give two answers to this request.";
  const shown = { requests: [request], index: difference.index, expected, actual };
  return { ...shown, kind: "mismatch", verdict: "wrong", isStateBug: true, isAgainstItself: true, message };
}
