// Judges a run whose delays are not the predicted ones. Either the port has a bug, or it took other random draws for
// this run than it usually does, for example because it truncates a 64-bit seed. The latter is called a departure, and
// is `equivalent` and not `wrong`. Extra runs, called probes, tell the two apart. A run that departs must still be
// right on the draws that it took.
import { withStreamPerMessage } from "../../laws/law.ts";
import type { SimulateRequest } from "../../port/request.ts";
import { DEPTHS } from "../plan/depth.ts";
import { compareDelays } from "./delays.ts";
import type { Departure, Judgement } from "./failure.ts";
import { followsSource } from "./follows.ts";
import { judgeLaw } from "./law.ts";
import { predict } from "./predict.ts";
import type { Prediction } from "./prediction.ts";
import { PROBE_COUNT, probeWith } from "./profile.ts";
import { hasDrawNearLossRate, judgeThreshold, type WrongRun } from "./threshold.ts";

/**
 * The seeds of probes. They are unlike the usual seeds of test cases, so that a probe does not repeat a rare event of
 * the failing run.
 */
const PROBE_SEEDS = [201, 202, 203];
/** A probe with more messages than this is sent for the first of those seeds only. */
const LONG_PROBE_COUNT = 1000;
/** Near 100% loss, a probe has fewer messages, so that it takes about this many send attempts at most. */
const MAX_PROBE_ATTEMPTS = 300_000;
/** A loss rate that is above 0, so that every port takes a loss draw, but too small for any message to be lost. */
const TINY_LOSS_RATE = 1e-9;
/** Unexamined messages at each end of a probe, so that a bug in the first or last message does not affect it. */
const SPARE_MESSAGES = 8;

export const OTHER_DRAWS_MESSAGE =
  "The delays fit the model, but the port takes other random draws than Go for this run.";

/** Whether two predictions give message `i` the same number of losses, and the same jitter draw. */
function hasSameDraws({ trace: own, error }: Prediction, { trace }: Prediction, i: number): boolean {
  return own.retries[i] === trace.retries[i] && Math.abs(own.jitters[i] - trace.jitters[i]) <= error(i);
}

/**
 * Sends a run that loses nothing, and looks at `PROBE_COUNT` of its messages, starting at `from`. Returns the share of
 * them whose jitter differs from what the port's usual draws (`wrongRun.prediction.source`) predict.
 */
async function measureOtherJitter(wrongRun: WrongRun, seed: number | bigint, from: number): Promise<number> {
  const { ask, judging, prediction } = wrongRun;
  const count = from + PROBE_COUNT + SPARE_MESSAGES;
  const probe = withStreamPerMessage({ ...judging.profile.probe, seed, lossRate: TINY_LOSS_RATE, count });
  const sources = [prediction.source, "inferred"] as const;
  const [known, inferred] = await Promise.all(sources.map((source) => predict(ask, probe, source, judging)));
  if (!inferred || inferred.failure) return 0;
  // If the probe needs too many draws to fetch from the port, there is no prediction: count every message as different.
  if (known?.source !== prediction.source) return 1;
  const messages = Array.from({ length: PROBE_COUNT }, (_, i) => from + i);
  return messages.filter((i) => !hasSameDraws(inferred, known, i)).length / PROBE_COUNT;
}

/**
 * Tests whether the port switches to other draws partway through a run, by message `firstOther`. Returns "seed" if that
 * happens only on this run's seed. Returns "setting" if it happens on another seed too, so that the run's length is the
 * trigger. Otherwise returns undefined.
 */
async function findLateDeparture(wrongRun: WrongRun, firstOther: number): Promise<Departure | undefined> {
  const { run, prediction, judging } = wrongRun;
  const { seed } = judging.profile.probe;
  const losses = prediction.trace.retries.subarray(0, firstOther + 1).reduce((sum, retries) => sum + retries, 0);
  // Find the probe's message by which it has taken as many draws (two per message) as the run had by `firstOther`.
  const index = firstOther + 1 + Math.ceil(losses / 2);
  const from = SPARE_MESSAGES + Math.min(index, Math.max(DEPTHS[judging.depth].largestSize, DEPTHS.normal.largestSize));
  if ((await measureOtherJitter(wrongRun, run.seed, from)) <= 0.5) return undefined;
  // Wrongly scaled jitter also differs from the prediction, but from the first message on. That is a bug, and no
  // departure.
  const [atFirst, onOtherSeed] = await Promise.all([0, from].map((at) => measureOtherJitter(wrongRun, seed, at)));
  if (atFirst > 0) return undefined;
  return onOtherSeed > 0.5 ? "setting" : "seed";
}

/**
 * Tests whether the port takes other draws from the first message on. Returns "seed" if it does so with this run's seed
 * and ordinary settings. Returns "setting" if it does so with this run's loss, jitter and count on other seeds.
 * Otherwise returns undefined.
 */
async function findEarlyDeparture({ ask, run, prediction, judging }: WrongRun): Promise<Departure | undefined> {
  const { probe } = judging.profile;
  const followsOn = (change: Partial<SimulateRequest>): Promise<boolean> =>
    followsSource(ask, probeWith(judging.profile, change), prediction.source, judging);
  const followsForSomeSeed = async (lossRate: number, jitterMs: number, minCount: number): Promise<boolean> => {
    const count = Math.max(run.count, minCount);
    const [first, ...others] = count > LONG_PROBE_COUNT ? PROBE_SEEDS.slice(0, 1) : PROBE_SEEDS;
    const followsFor = (seed: number): Promise<boolean> => followsOn({ seed, lossRate, jitterMs, count });
    return (await followsFor(first)) || (await Promise.all(others.map(followsFor))).includes(true);
  };
  const probeCount = Math.max(Math.floor(Math.min(PROBE_COUNT, MAX_PROBE_ATTEMPTS * (1 - run.lossRate))), 2);
  // Without jitter, the draws show only in the losses. So that probe needs a loss rate that is neither tiny nor near 1.
  const visibleLoss = Math.min(Math.max(run.lossRate, 0.001), 0.5);
  const [withSeed, ...inSetting] = await Promise.all([
    followsOn({ seed: run.seed }),
    followsForSomeSeed(run.lossRate, probe.jitterMs, probeCount),
    run.jitterMs > 0 || followsForSomeSeed(visibleLoss, 0, Math.max(PROBE_COUNT, Math.ceil(8 / visibleLoss))),
  ]);
  if (!withSeed) return "seed";
  return inSetting.includes(false) ? "setting" : undefined;
}

/**
 * Returns an `equivalent` failure if other draws explain the run, a `close` one if rounding at the loss rate does, and
 * otherwise a `wrong` one.
 */
export async function judgeDeparture(wrongRun: WrongRun): Judgement {
  const { ask, judging, run, actual, prediction, failure } = wrongRun;
  const [inferred, rounded] = await Promise.all([predict(ask, run, "inferred", judging), judgeThreshold(wrongRun)]);
  if (rounded) return rounded;
  // `inferred` is read from a second run of the port. If no draws could give that run's delays, the port has a bug.
  if (!inferred || inferred.failure) return failure;
  const first = inferred.trace.retries.findIndex((_, i) => !hasSameDraws(inferred, prediction, i));
  if (first < 0) return failure;

  const [early, late] = await Promise.all([findEarlyDeparture(wrongRun), findLateDeparture(wrongRun, first)]);
  const departure = late ?? early;
  // On a port's own generator, a loss threshold that is off by one step of that generator is not a bug.
  const isOffByAStep = prediction.source === "reported" && hasDrawNearLossRate(wrongRun, judging.profile.resolution);
  if (!departure && !isOffByAStep) return failure;

  const remaining = (await judgeLaw(ask, "repeatable", run, judging)) ?? compareDelays(run, inferred, actual);
  if (remaining?.verdict === "wrong") return { ...remaining, departure };
  const excused = { verdict: "equivalent", part: "generator", message: OTHER_DRAWS_MESSAGE, departure } as const;
  if (prediction.source === "go") return { ...failure, ...excused, requests: [run] };
  // The prediction came from the port's own `random`, not from Go, so there are no expected delays to show.
  return { kind: "violation", ...excused, requests: [run], index: failure.index, actual };
}
