// Identifies where a port's random draws come from, before the checks run. The result is a `DrawProfile`. A probe is a
// run that is sent only for this purpose.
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
 * Short runs that reveal the source of the draws. One match is enough, so that a bug in the port's delivery, or on one
 * seed, does not hide the source.
 */
const PROBES = [1, 2, 3].flatMap((seed) => [
  { ...PROBE, seed },
  { ...PROBE, seed, streams: 1, intervalMs: 600 },
]);
/** A run that is long enough for one wrong bit in the generator's seed table to spread until it shows in a delay. */
const LONG_PROBE = withStreamPerMessage({
  ...PROBE,
  lossRate: 0,
  rttMs: 61.7,
  jitterMs: 10.3,
  count: 8000,
  intervalMs: 0.7,
});
/** Two draws that differ by at most this agree in about their top 15 bits, and count as nearly equal. */
const NEAR_DRAW_GAP = 2 ** -15;

/** Returns the first of `PROBES` on which the port follows `source`, or undefined if there is none. */
async function findMatchingProbe(
  ask: Ask,
  source: DrawSource,
  judging: JudgingContext,
): Promise<SimulateRequest | undefined> {
  const results = PROBES.map((probe) => ignorePortError(followsSource(ask, probe, source, judging)));
  return PROBES[(await Promise.all(results)).indexOf(true)];
}

/**
 * For a port that follows `source` on a short run, tests on a long run whether its generator differs after all. It may
 * keep only the top bits of each draw. Or it may have a typo in the 607-entry seed table, and differ from that entry
 * on.
 */
async function driftsFromSource(ask: Ask, source: DrawSource, judging: JudgingContext): Promise<boolean> {
  // 4,000 messages need few enough draws that `predict` can ask `random` for them, even at --depth quick.
  const probe = source === "reported" ? withStreamPerMessage({ ...LONG_PROBE, count: 4000 }) : LONG_PROBE;
  const [known, actual] = await Promise.all([predict(ask, probe, source, judging), ask(probe)]);
  if (known?.source !== source || compareDelays(probe, known, actual)?.verdict !== "wrong") return false;
  // Work out the port's actual losses and jitter from a second run. If they predict this run, only the generator
  // differs. If they do not, the port has a bug in its logic, so return false.
  const inferred = await predict(ask, probe, "inferred", judging);
  if (!inferred || compareDelays(probe, inferred, actual)?.verdict === "wrong") return false;
  const gaps = inferred.trace.jitters.map((draw, i) => Math.abs(draw - known.trace.jitters[i]));
  const first = gaps.findIndex((gap, i) => gap > inferred.error(i));
  const staysDifferent = first > 1 && first < 607 && gaps.slice(-8).every((gap) => gap > NEAR_DRAW_GAP);
  return gaps[first] <= NEAR_DRAW_GAP || staysDifferent;
}

/**
 * Whether a seed's first draw is the same if its 63 bits are rounded to a float, as in Go, or truncated to 53 bits, as
 * a right port may do.
 */
function survivesTruncation(seed: number): boolean {
  const bits = goRandom(seed).int63();
  return Number(bits >> 10n) / 2 ** 53 === Number(bits) / 2 ** 63;
}

/**
 * Returns the smallest gap between any two draws, ignoring gaps up to `error`. It estimates a generator's resolution.
 */
function smallestGap(draws: Float64Array, error = 0): number {
  const gaps = draws.toSorted().map((draw, i, sorted) => draw - sorted[i - 1]);
  return gaps.reduce((least, gap) => (gap > error ? Math.min(least, gap) : least), 1);
}

/** Returns the first `count` draws of a seed: Go's, or the port's answer to `random`. */
type DrawLister = (seed: number, count: number) => Float64Array | Promise<Float64Array>;

/**
 * Collects the first draw of several seeds, the smallest draw of one seed, and the smallest gap between that seed's
 * draws. The checks use these to set a loss rate equal to a draw, or next to it. `salt` picks the seeds.
 */
async function measureDraws(listDraws: DrawLister, depth: Depth, salt: number): Promise<Partial<DrawProfile>> {
  const ordinary = Array.from({ length: ORDINARY_SEEDS.max }, (_, i) => ordinarySeed(salt, i));
  const seeds: number[] = [];
  const wanted = depth === "quick" ? 10 : 24;
  for (const one of ordinary) if (seeds.length < wanted && survivesTruncation(one)) seeds.push(one);
  const [seed] = seeds;
  const [list, ...firsts] = await Promise.all([
    listDraws(seed, Math.min(20_000, DEPTHS[depth].largestSize)),
    ...seeds.map((one) => listDraws(one, 1)),
  ]);
  const draw = list.reduce((least, one) => Math.min(least, one));
  return {
    firstDraws: seeds.map((one, i) => ({ seed: one, draw: firsts[i][0] })),
    leastDraw: { seed, index: list.indexOf(draw), draw },
    resolution: smallestGap(list),
  };
}

/** The profile of a port that has Go's draws. */
export async function profileOfGo(depth: Depth, salt: number): Promise<DrawProfile> {
  return { ...UNKNOWN_PROFILE, ...(await measureDraws(firstDraws, depth, salt)), resolution: 0, source: "go" };
}

/** Estimates the resolution of the port's generator from the jitter of a long run. */
async function measureResolution(ask: Ask, judging: JudgingContext): Promise<number | undefined> {
  const inferred = await predict(ask, LONG_PROBE, "inferred", judging);
  if (!inferred || inferred.failure) return undefined;
  return smallestGap(inferred.trace.jitters, 2 * inferred.error(LONG_PROBE.count - 1));
}

/**
 * Returns the port's profile. Errors from the port are ignored here: the caller tracks the requests, and reports them.
 */
export async function identifyDraws(ask: Ask, depth: Depth, salt: number): Promise<DrawProfile> {
  const unmeasured: JudgingContext = { profile: UNKNOWN_PROFILE, depth };
  const [clockOrigin = 0, goProbe, reported] = await Promise.all([
    ignorePortError(measureClockOrigin(ask)),
    findMatchingProbe(ask, "go", unmeasured),
    ignorePortError(ask({ name: "random", seed: 1, count: 1 })),
  ]);
  const base = { ...UNKNOWN_PROFILE, clockOrigin, offersRandom: reported !== undefined };
  const judging: JudgingContext = { profile: base, depth };
  if (goProbe && !(await ignorePortError(driftsFromSource(ask, "go", judging)))) {
    return { ...(await profileOfGo(depth, salt)), clockOrigin, offersRandom: base.offersRandom, probe: goProbe };
  }

  const askDraws: DrawLister = (seed, count) => ask({ name: "random", seed, count });
  const [ownProbe, ownDrifts, sample, inferredProbe, resolution = base.resolution] = await Promise.all([
    reported && findMatchingProbe(ask, "reported", judging),
    reported && ignorePortError(driftsFromSource(ask, "reported", judging)),
    reported && ignorePortError(measureDraws(askDraws, depth, salt)),
    findMatchingProbe(ask, "inferred", judging),
    // `resolution` matters only for loss rates very close to 1, which only --depth deep sends.
    depth === "deep" ? ignorePortError(measureResolution(ask, judging)) : undefined,
  ]);
  if (ownProbe && !ownDrifts && sample) return { ...base, ...sample, source: "reported", probe: ownProbe };
  return inferredProbe ? { ...base, resolution, source: "inferred", probe: inferredProbe } : { ...base, resolution };
}
