// Finds out where a port's draws come from.
import { withStreamPerMessage } from "../../laws/law.ts";
import { firstDraws, goRandom } from "../../model/go-random.ts";
import type { Ask } from "../../port/connection.ts";
import type { SimulateRequest } from "../../port/request.ts";
import { DEPTHS } from "../plan/depth.ts";
import type { Depth } from "../report.ts";
import { measureClockOrigin } from "./clock-origin.ts";
import type { JudgingContext } from "./context.ts";
import { compareDelays } from "./delays.ts";
import { ignorePortError } from "./failure.ts";
import { followsSource } from "./follows.ts";
import { predict } from "./predict.ts";
import { type DrawProfile, type DrawSource, PROBE, UNKNOWN_PROFILE } from "./profile.ts";
import { ORDINARY_SEEDS, ordinarySeed } from "./seeds.ts";

/**
 * Short runs that show where the draws come from. One match is enough, so that a bug in the port's ordering, or with
 * one seed, does not hide its draws.
 */
const PROBES = [1, 2, 3].flatMap((seed) => [
  { ...PROBE, seed },
  { ...PROBE, seed, streams: 1, intervalMs: 600 },
]);
/** Long enough for one wrong bit in the seeding table to grow until it shows in a delay. */
const LONG_PROBE = withStreamPerMessage({
  ...PROBE,
  lossRate: 0,
  rttMs: 61.7,
  jitterMs: 10.3,
  count: 8000,
  intervalMs: 0.7,
});
/** A draw that has Go's top 15 bits, or more, is nearly Go's. */
const NEARLY = 2 ** -15;

async function followedProbe(
  ask: Ask,
  source: DrawSource,
  judging: JudgingContext,
): Promise<SimulateRequest | undefined> {
  const results = PROBES.map((probe) => ignorePortError(followsSource(ask, probe, source, judging)));
  return PROBES[(await Promise.all(results)).indexOf(true)];
}

/**
 * For a port that follows a source on a short run: whether its generator is another one after all. It may keep only the
 * top bits of each draw. Or it may have a typo in the seeding table, and differ for good once that entry is used.
 */
async function drifts(ask: Ask, source: DrawSource, judging: JudgingContext): Promise<boolean> {
  // Even a quick check may ask `random` for the draws of this many messages.
  const probe = source === "offered" ? withStreamPerMessage({ ...LONG_PROBE, count: 4000 }) : LONG_PROBE;
  const [known, actual] = await Promise.all([predict(ask, probe, source, judging), ask(probe)]);
  if (known?.source !== source || compareDelays(probe, known, actual)?.verdict !== "wrong") return false;
  // If only the draws differ, then losses and jitter read off another run predict this one. With a bug, they do not.
  const own = await predict(ask, probe, "inferred", judging);
  if (!own || compareDelays(probe, own, actual)?.verdict === "wrong") return false;
  const gaps = own.trace.jitters.map((draw, i) => Math.abs(draw - known.trace.jitters[i]));
  const first = gaps.findIndex((gap, i) => gap > own.error(i));
  const staysAstray = first > 1 && first < 607 && gaps.slice(-8).every((gap) => gap > NEARLY);
  return gaps[first] <= NEARLY || staysAstray;
}

/**
 * Go rounds 63 bits to a float, and a right port may cut them to 53. Whether a seed's first draw is the same both ways.
 */
function survivesCutting(seed: number): boolean {
  const bits = goRandom(seed).int63();
  return Number(bits >> 10n) / 2 ** 53 === Number(bits) / 2 ** 63;
}

/** The least gap between two draws that differ by more than their `error`. */
function stepOf(draws: Float64Array, error = 0): number {
  const gaps = draws.toSorted().map((draw, i, sorted) => draw - sorted[i - 1]);
  return gaps.reduce((least, gap) => (gap > error ? Math.min(least, gap) : least), 1);
}

/** Returns the first `count` draws of a seed: Go's, or the port's answer to `random`. */
type DrawLister = (seed: number, count: number) => Float64Array | Promise<Float64Array>;

/** Takes some draws, so that the checks can set a loss rate equal to a draw, or next to it. `salt` picks the seeds. */
async function sampleDraws(drawsOf: DrawLister, depth: Depth, salt: number): Promise<Partial<DrawProfile>> {
  const ordinary = Array.from({ length: ORDINARY_SEEDS.max }, (_, i) => ordinarySeed(salt, i));
  const seeds: number[] = [];
  for (const one of ordinary) if (seeds.length < (depth === "quick" ? 10 : 24) && survivesCutting(one)) seeds.push(one);
  const [seed] = seeds;
  const [list, ...firsts] = await Promise.all([
    drawsOf(seed, Math.min(20_000, DEPTHS[depth].largestSize)),
    ...seeds.map((one) => drawsOf(one, 1)),
  ]);
  const draw = list.reduce((least, one) => Math.min(least, one));
  return {
    firstDraws: seeds.map((one, i) => ({ seed: one, draw: firsts[i][0] })),
    leastDraw: { seed, index: list.indexOf(draw), draw },
    step: stepOf(list),
  };
}

/** The profile of a port that has Go's draws. */
export async function profileOfGo(depth: Depth, salt: number): Promise<DrawProfile> {
  return { ...UNKNOWN_PROFILE, ...(await sampleDraws(firstDraws, depth, salt)), step: 0, source: "go" };
}

/** The gap between neighbouring values of the port's generator, read off the jitter of a long run. */
async function stepOfJitter(ask: Ask, judging: JudgingContext): Promise<number | undefined> {
  const own = await predict(ask, LONG_PROBE, "inferred", judging);
  return own && !own.failure ? stepOf(own.trace.jitters, 2 * own.error(LONG_PROBE.count - 1)) : undefined;
}

/** A request that gets no answer is passed over here. The caller sees the error, and counts it against the port. */
export async function identifyDraws(ask: Ask, depth: Depth, salt: number): Promise<DrawProfile> {
  const unmeasured: JudgingContext = { profile: UNKNOWN_PROFILE, depth };
  const [clockOrigin = 0, goProbe, offered] = await Promise.all([
    ignorePortError(measureClockOrigin(ask)),
    followedProbe(ask, "go", unmeasured),
    ignorePortError(ask({ name: "random", seed: 1, count: 1 })),
  ]);
  const base = { ...UNKNOWN_PROFILE, clockOrigin, offersRandom: offered !== undefined };
  const judging: JudgingContext = { profile: base, depth };
  if (goProbe && !(await ignorePortError(drifts(ask, "go", judging)))) {
    return { ...(await profileOfGo(depth, salt)), clockOrigin, offersRandom: base.offersRandom, probe: goProbe };
  }

  const askDraws: DrawLister = (seed, count) => ask({ name: "random", seed, count });
  const [offeredProbe, offeredDrifts, sample, inferredProbe, step = base.step] = await Promise.all([
    offered && followedProbe(ask, "offered", judging),
    offered && ignorePortError(drifts(ask, "offered", judging)),
    offered && ignorePortError(sampleDraws(askDraws, depth, salt)),
    followedProbe(ask, "inferred", judging),
    // The step matters only for the loss rates nearest to 1, which only depth deep sends.
    depth === "deep" ? ignorePortError(stepOfJitter(ask, judging)) : undefined,
  ]);
  if (offeredProbe && !offeredDrifts && sample) return { ...base, ...sample, source: "offered", probe: offeredProbe };
  return inferredProbe ? { ...base, step, source: "inferred", probe: inferredProbe } : { ...base, step };
}
