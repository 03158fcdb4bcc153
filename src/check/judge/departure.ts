// A run that does not fit the port's usual draws. It is either wrong, or on other draws; and other draws excuse the
// draws alone, so such a run is still judged.
import { survivesText } from "../../laws/tolerance.ts";
import { traceOn } from "../../model/trace.ts";
import type { Ask } from "../../port/connection.ts";
import type { SimulateRequest } from "../../port/request.ts";
import { compareDelays } from "./delays.ts";
import type { Failure, Judgement, Standard } from "./failure.ts";
import { follows, PROBE_COUNT } from "./follows.ts";
import { judgeLaw } from "./law.ts";
import { type Prediction, predict } from "./predict.ts";
import { NUMBER_TEXT } from "./statistics.ts";

/** A run whose answer is not the predicted one. */
interface Misfit {
  readonly run: SimulateRequest;
  readonly actual: Float64Array;
  readonly prediction: Prediction;
  readonly failure: Failure;
}

/** Seeds that no generated case has, so that a probe does not meet the same rare event as the run. */
const PROBE_SEEDS = [201, 202, 203];
/** A longer probe is sent on one seed only. */
const LONGEST_FOR_ALL_SEEDS = 1000;
const MOST_PROBE_ATTEMPTS = 300_000;

const SEEDING =
  "Go reduces the int64 seed modulo 2^31 - 1, adds 2^31 - 1 if that is negative, and replaces 0 with 89482311.";
const SPENDING =
  "The reference takes one draw for each attempt, even at loss 0, then one for jitter if jitter is above 0.";

function hasSameChance(own: Prediction, { trace }: Prediction): boolean {
  const isSame = (i: number): boolean =>
    own.trace.retries[i] === trace.retries[i] && Math.abs(own.trace.jitters[i] - trace.jitters[i]) <= own.error(i);
  return !own.failure && trace.retries.every((_, i) => isSame(i));
}

/** Whether moving the loss rate by `gap`, up or down, changes what becomes of some draw. */
function hangsOnThreshold({ run, prediction: { draws, trace } }: Misfit, gap: number): boolean {
  return [run.lossRate - gap, run.lossRate + gap].some((lossRate) => {
    if (!draws || lossRate < 0 || lossRate >= 1) return false;
    try {
      return traceOn(draws, { ...run, lossRate }).retries.some((retries, i) => retries !== trace.retries[i]);
    } catch {
      // The listed draws ran out, so it lost more than before.
      return true;
    }
  });
}

/** At a tie, a port that misreads the last bit of the loss rate decides the other way. Its `simulate` can show that. */
async function misreadLoss(ask: Ask, misfit: Misfit): Judgement {
  const { lossRate } = misfit.run;
  if (!hangsOnThreshold(misfit, 2 ** -51)) return undefined;
  const echo = { ...misfit.run, lossRate: 0, rttMs: lossRate, jitterMs: 0, count: 1, intervalMs: 0 };
  const actual = await ask(echo);
  const expected = [lossRate / 2];
  if (actual[0] === expected[0] || !survivesText(expected[0], actual[0])) return undefined;
  const message = `Half of ${lossRate} comes back as ${actual[0]}.`;
  return {
    verdict: "close",
    stage: "arrival",
    cause: NUMBER_TEXT,
    message,
    requests: [echo],
    index: 0,
    expected,
    actual,
  };
}

/** Whether the port leaves its draws altogether, for this seed on an ordinary link, or on this link for other seeds. */
async function departureOf(ask: Ask, { run, prediction }: Misfit, standard: Standard): Promise<Failure["departure"]> {
  const { probe } = standard.profile;
  const followsOn = (change: Partial<SimulateRequest>): Promise<boolean> => {
    const changed = { ...probe, ...change };
    return follows(ask, { ...changed, streams: probe.streams > 1 ? changed.count : 1 }, prediction.source, standard);
  };
  const followsForSomeSeed = async (lossRate: number, jitterMs: number, least: number): Promise<boolean> => {
    const count = Math.max(run.count, least);
    const seeds = count > LONGEST_FOR_ALL_SEEDS ? PROBE_SEEDS.slice(0, 1) : PROBE_SEEDS;
    return (await Promise.all(seeds.map((seed) => followsOn({ seed, lossRate, jitterMs, count })))).includes(true);
  };
  const affordable = Math.max(Math.floor(Math.min(PROBE_COUNT, MOST_PROBE_ATTEMPTS * (1 - run.lossRate))), 2);
  // With no jitter only losses show the draws, so that probe has a rate at which they are neither rare nor endless.
  const visibleLoss = Math.min(Math.max(run.lossRate, 0.001), 0.5);
  const [withSeed, ...inSetting] = await Promise.all([
    followsOn({ seed: run.seed }),
    followsForSomeSeed(run.lossRate, probe.jitterMs, affordable),
    run.jitterMs > 0 || followsForSomeSeed(visibleLoss, 0, Math.max(PROBE_COUNT, Math.ceil(8 / visibleLoss))),
  ]);
  if (!withSeed) return "seed";
  return inSetting.includes(false) ? "setting" : undefined;
}

export async function judgeDeparture(ask: Ask, misfit: Misfit, standard: Standard): Judgement {
  const { run, actual, prediction, failure } = misfit;
  const own = await predict(ask, run, "inferred", standard);
  if (!own || hasSameChance(own, prediction)) return failure;

  const { step } = standard.profile;
  const isOffByAStep = prediction.source === "replay" && hangsOnThreshold(misfit, step);
  const [misread, departure, unrepeatable] = await Promise.all([
    misreadLoss(ask, misfit),
    departureOf(ask, misfit, standard),
    judgeLaw(ask, "repeatable", run, standard),
  ]);
  if (misread) return misread;
  if (!departure && !isOffByAStep) return failure;

  const onOwnDraws = unrepeatable ?? compareDelays(run, own, actual);
  if (onOwnDraws?.verdict === "wrong") return { ...onOwnDraws, departure };
  const excused = { ...failure, verdict: "equivalent", stage: "draws", requests: [run], departure } as const;
  if (prediction.source !== "go") return { ...excused, message: standard.profile.difference, expected: undefined };
  if (departure === "seed") {
    return {
      ...excused,
      stage: "seeding",
      message: `The port follows Go on ordinary seeds, but not on seed ${run.seed}. ${SEEDING}`,
    };
  }
  return {
    ...excused,
    message: `The port has Go's generator, but spends its draws otherwise on this link. ${SPENDING}`,
  };
}
