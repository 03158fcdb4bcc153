// Compares the port's answer to one request with the reference's.
import { firstDraws } from "../../model/go-random.ts";
import type { Ask } from "../../port/connection.ts";
import { cutTo, type RandomRequest, type Request, type SimulateRequest, usesDraws } from "../../port/request.ts";
import type { JudgingContext } from "./context.ts";
import { compareDelays } from "./delays.ts";
import { judgeDeparture, OTHER_DRAWS_MESSAGE } from "./departure.ts";
import { firstDifference } from "./difference.ts";
import type { Failure, Judgement } from "./failure.ts";
import { checkDrawRange, DRAW_TOLERANCE } from "./known-draws.ts";
import { judgeLaw } from "./law.ts";
import { predict } from "./predict.ts";
import { PROBE_COUNT, probeWith } from "./profile.ts";
import { compareStatistics, expectStatistics } from "./statistics.ts";

/**
 * A failing run is judged again, cut off after its first wrong delay, if the full run is longer than twice the cut one
 * plus this many messages. Telling a bug from different random draws takes several more runs of the same length, so a
 * short one is much cheaper.
 */
const CUT_MARGIN = 500;

/**
 * Judges a run by two laws, for a port whose draws cannot be worked out. Together they test everything except how often
 * messages are lost and how jitter is distributed.
 */
async function judgeByLaws(ask: Ask, run: SimulateRequest, judging: JudgingContext): Judgement {
  const failures = await Promise.all((["support", "recurrence"] as const).map((id) => judgeLaw(ask, id, run, judging)));
  return failures.find((failure) => failure !== undefined);
}

/**
 * Judges a run that is already known to be right on the port's own draws. It is `equivalent`, unless it also matches
 * Go's delays, exactly or to within rounding.
 */
async function compareWithGo(ask: Ask, run: SimulateRequest, actual: Float64Array, judging: JudgingContext): Judgement {
  const go = await predict(ask, run, "go", judging);
  const failure = go && compareDelays(run, go, actual);
  if (failure?.verdict !== "wrong") return failure;
  return { ...failure, verdict: "equivalent", part: "generator", message: OTHER_DRAWS_MESSAGE };
}

/** Compares a run with the delays predicted from the port's draws, as identified in `judging.profile`. */
async function compareRun(ask: Ask, run: SimulateRequest, judging: JudgingContext): Judgement {
  const source = usesDraws(run) ? judging.profile.source : "go";
  if (source === "unknown") {
    const [breach, actual] = await Promise.all([judgeByLaws(ask, run, judging), ask(run)]);
    return breach ?? compareWithGo(ask, run, actual, judging);
  }
  const [fromSource, actual] = await Promise.all([predict(ask, run, source, judging), ask(run)]);
  const prediction = fromSource ?? (await predict(ask, run, "inferred", judging));
  if (!prediction) return undefined;
  judging.onPrediction?.(run, prediction);
  const failure = compareDelays(run, prediction, actual);
  if (failure?.verdict !== "wrong") return source === "go" ? failure : compareWithGo(ask, run, actual, judging);
  if (!usesDraws(run) || prediction.source === "inferred" || prediction.failure) return failure;
  const count = (failure.index ?? run.count) + 1;
  const isWorthCutting = run.count > 2 * count + CUT_MARGIN;
  const short = isWorthCutting ? await compareRun(ask, cutTo(run, count), judging) : undefined;
  return short?.verdict === "wrong" ? short : judgeDeparture({ run, actual, prediction, failure, ask, judging });
}

const DRAW_HINTS = {
  close: "Go rounds all 63 bits to a float, then divides by 2^63.",
  wrong: "`simulate` has Go's draws for this seed, and `random` must give the ones that it uses.",
};

/** Judges an answer to `random`. Its draws must be in range, and must be Go's if `simulate` uses Go's. */
async function compareDraws(ask: Ask, request: RandomRequest, judging: JudgingContext): Judgement {
  const actual = await ask(request);
  const impossible = checkDrawRange(request, actual);
  if (impossible || judging.profile.source !== "go") return impossible;
  const expected = firstDraws(request.seed, request.count);
  const difference = firstDifference(expected, actual, (i) => Math.abs(actual[i] - expected[i]) <= DRAW_TOLERANCE);
  if (!difference) return undefined;
  const { index, verdict, comparison } = difference;
  const message = `Draw ${index} of \`random\` is ${comparison} ${DRAW_HINTS[verdict]}`;
  const values = { index, expected, actual };
  const failure: Failure = { kind: "mismatch", verdict, part: "generator", message, requests: [request], ...values };
  if (verdict === "close") return failure;
  // If `simulate` also differs from Go on this seed, report that failure instead of the one in `random`.
  const probe = probeWith(judging.profile, { seed: request.seed, count: PROBE_COUNT + index });
  const runFailure = await compareRun(ask, probe, judging);
  return runFailure && runFailure.verdict !== "close" ? runFailure : failure;
}

export async function compare(ask: Ask, request: Request, judging: JudgingContext): Judgement {
  if (request.name === "simulate") return compareRun(ask, request, judging);
  if (request.name === "random") return compareDraws(ask, request, judging);
  const answer = await ask(request);
  if (!("samples" in request)) return undefined;
  return compareStatistics(request, answer, expectStatistics(request, judging.variant ?? {}));
}
