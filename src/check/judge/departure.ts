// A run that does not fit the port's usual draws. It is either wrong, or on other draws; and other draws excuse the
// draws alone, so such a run is still judged.
import { alone } from "../../laws/law.ts";
import type { Ask } from "../../port/connection.ts";
import type { SimulateRequest } from "../../port/request.ts";
import { DEPTHS } from "../plan/depth.ts";
import { compareDelays } from "./delays.ts";
import type { Failure, Judgement } from "./failure.ts";
import { follows } from "./follows.ts";
import { judgeLaw } from "./law.ts";
import { predict } from "./predict.ts";
import type { Prediction } from "./prediction.ts";
import { PROBE_COUNT } from "./profile.ts";
import type { Standard } from "./standard.ts";
import { hangsOnThreshold, judgeThreshold, type Misfit } from "./threshold.ts";

/** Seeds that no generated case has, so that a probe does not meet the same rare event as the run. */
const PROBE_SEEDS = [201, 202, 203];
/** A longer probe is sent on one seed only. */
const LONGEST_FOR_ALL_SEEDS = 1000;
const MOST_PROBE_ATTEMPTS = 300_000;
/** Every port takes its draws at this loss rate, and none of them is likely to lose anything. */
const NEXT_TO_NO_LOSS = 1e-9;
/** Messages on both sides of the ones that are looked at, so that a fault in a single message is not among them. */
const MARGIN = 8;

export const OTHER_DRAWS = "The run is right on the port's own draws, but those are not Go's.";

function hasSameFate(own: Prediction, { trace }: Prediction, i: number): boolean {
  return own.trace.retries[i] === trace.retries[i] && Math.abs(own.trace.jitters[i] - trace.jitters[i]) <= own.error(i);
}

/** The share of some messages, from one on, that have other draws than the usual ones. No loss has a part in it. */
async function shareAstray(
  ask: Ask,
  seed: number | bigint,
  from: number,
  { prediction }: Misfit,
  standard: Standard,
): Promise<number> {
  const probe = alone({
    ...standard.profile.probe,
    seed,
    lossRate: NEXT_TO_NO_LOSS,
    count: from + PROBE_COUNT + MARGIN,
  });
  const [known, own] = await Promise.all(
    [prediction.source, "inferred" as const].map((source) => predict(ask, probe, source, standard)),
  );
  if (!own || own.failure) return 0;
  // Where `random` cannot be asked that far, nothing holds the port to it.
  if (known?.source !== prediction.source) return 1;
  const messages = Array.from({ length: PROBE_COUNT }, (_, i) => from + i);
  return messages.filter((i) => !hasSameFate(own, known, i)).length / PROBE_COUNT;
}

/** Whether the generator itself has left its usual draws by message `first`, however late that is and however slightly. */
async function departureOfGenerator(
  ask: Ask,
  misfit: Misfit,
  first: number,
  standard: Standard,
): Promise<Failure["departure"]> {
  const { run, prediction } = misfit;
  const { seed } = standard.profile.probe;
  const losses = prediction.trace.retries.subarray(0, first + 1).reduce((sum, retries) => sum + retries, 0);
  // The probe takes two draws for each message, so by this one it is past both that message and its last draw.
  const past = first + 1 + Math.ceil(losses / 2);
  const from = MARGIN + Math.min(past, Math.max(DEPTHS[standard.depth].largestSize, DEPTHS.normal.largestSize));
  if ((await shareAstray(ask, run.seed, from, misfit, standard)) <= 0.5) return undefined;
  // A wrong scale of the jitter would look the same, but from the first message of every seed.
  const [atFirst, onOtherSeed] = await Promise.all([0, from].map((at) => shareAstray(ask, seed, at, misfit, standard)));
  if (atFirst > 0) return undefined;
  return onOtherSeed > 0.5 ? "setting" : "seed";
}

/** Whether the port leaves its draws altogether, for this seed on an ordinary link, or on this link for other seeds. */
async function departureOfOrder(
  ask: Ask,
  { run, prediction }: Misfit,
  standard: Standard,
): Promise<Failure["departure"]> {
  const { probe } = standard.profile;
  const followsOn = (change: Partial<SimulateRequest>): Promise<boolean> => {
    const changed = { ...probe, ...change };
    return follows(ask, { ...changed, streams: probe.streams > 1 ? changed.count : 1 }, prediction.source, standard);
  };
  const followsForSomeSeed = async (lossRate: number, jitterMs: number, least: number): Promise<boolean> => {
    const count = Math.max(run.count, least);
    const [first, ...others] = count > LONGEST_FOR_ALL_SEEDS ? PROBE_SEEDS.slice(0, 1) : PROBE_SEEDS;
    const followsFor = (seed: number): Promise<boolean> => followsOn({ seed, lossRate, jitterMs, count });
    return (await followsFor(first)) || (await Promise.all(others.map(followsFor))).includes(true);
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
  const [own, rounded] = await Promise.all([
    predict(ask, run, "inferred", standard),
    judgeThreshold(ask, misfit, standard),
  ]);
  if (rounded) return rounded;
  // No draws at all give the delays that the port has on the second link.
  if (!own || own.failure) return failure;
  const first = own.trace.retries.findIndex((_, i) => !hasSameFate(own, prediction, i));
  if (first < 0) return failure;

  const [ofOrder, ofGenerator] = await Promise.all([
    departureOfOrder(ask, misfit, standard),
    departureOfGenerator(ask, misfit, first, standard),
  ]);
  const departure = ofGenerator ?? ofOrder;
  const isOffByAStep = prediction.source === "offered" && hangsOnThreshold(misfit, standard.profile.step);
  if (!departure && !isOffByAStep) return failure;

  const onOwnDraws = (await judgeLaw(ask, "repeatable", run, standard)) ?? compareDelays(run, own, actual);
  if (onOwnDraws?.verdict === "wrong") return { ...onOwnDraws, departure };
  const stage = departure === "seed" && prediction.source === "go" ? "seeding" : "draws";
  const excused = {
    ...failure,
    verdict: "equivalent",
    stage,
    message: OTHER_DRAWS,
    requests: [run],
    departure,
  } as const;
  return prediction.source === "go" ? excused : { ...excused, expected: undefined, source: undefined };
}
