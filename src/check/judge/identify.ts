// Finds out where a port's draws come from.
import { alone } from "../../laws/law.ts";
import { firstDraws, goRandom } from "../../model/go-random.ts";
import type { Ask } from "../../port/connection.ts";
import type { SimulateRequest } from "../../port/request.ts";
import { DEPTHS, type Depth } from "../depth.ts";
import { DRAW_ERROR } from "./chance.ts";
import { measureClockOrigin } from "./clock-origin.ts";
import { compareDelays } from "./delays.ts";
import { type Standard, unlessTrouble } from "./failure.ts";
import { follows, PROBE_COUNT } from "./follows.ts";
import { CALIBRATED } from "./infer.ts";
import { predict, type Source } from "./predict.ts";

/** What is known of a port's draws. It does not change once it is made. */
export interface DrawProfile {
  /** `unknown` where the draws depend on the times, as in an event-driven port. Then only laws apply. */
  readonly source: Source | "unknown";
  /** A run on which the port follows its source. */
  readonly probe: SimulateRequest;
  readonly offersRandom: boolean;
  /** Whether its jitters are Go's draws, in whatever order. */
  readonly hasGoGenerator: boolean;
  /** How its draws differ from Go's, and what to do about it. */
  readonly difference: string;
  /** Where the draws are known: the first of some seeds, and the least of a long list. */
  readonly firstDraws: readonly { seed: number; draw: number }[];
  readonly leastDraw?: { seed: number; index: number; draw: number };
  /** The gap between neighbouring values of its own generator, at most. 0 for Go's. */
  readonly step: number;
  /** Its clock starts below this. */
  readonly clockOrigin: number;
}

const PROBE: SimulateRequest = {
  name: "simulate",
  ...CALIBRATED,
  seed: 1,
  lossRate: 0.25,
  count: PROBE_COUNT,
  intervalMs: 0,
  streams: 1,
};
/**
 * Any one will do, so that a fault in the ordering or in one seed hides nothing. Retransmissions overlap later sends.
 */
const PROBES = [1, 2, 3].flatMap((seed) => [
  { ...PROBE, seed, streams: PROBE_COUNT, intervalMs: 2 ** -10 },
  { ...PROBE, seed, streams: 1, intervalMs: 600 },
]);
/** Long enough for one wrong bit in the seeding table to grow until it shows in a delay. */
const LONG_PROBE = alone({ ...PROBE, lossRate: 0, rttMs: 61.7, jitterMs: 10.3, count: 8000, intervalMs: 0.7 });
/** Three turns of the generator's 607 slots. */
const OFFERED = 2000;
/** A draw that has Go's top 15 bits, or more, is nearly Go's. */
const NEARLY = 2 ** -15;

const TO_KEEP = "To keep them, pass --require equivalent.";
const FOR_GO = `For \`close\` or \`exact\`, take Go's generator from a starter (\`holcheck init\`). ${TO_KEEP}`;

export const UNIDENTIFIED: DrawProfile = {
  source: "unknown",
  probe: PROBES[0],
  offersRandom: false,
  hasGoGenerator: false,
  difference: `The port does not use Go's draws. ${FOR_GO}`,
  firstDraws: [],
  step: 0,
  clockOrigin: 0,
};

/** Whether the draws themselves are known, and not just what came of them. */
export function knowsDraws({ source }: DrawProfile): boolean {
  return source === "go" || source === "replay";
}

async function followedProbe(ask: Ask, source: Source, standard: Standard): Promise<SimulateRequest | undefined> {
  const followed = await Promise.all(PROBES.map((probe) => unlessTrouble(follows(ask, probe, source, standard))));
  return PROBES[followed.indexOf(true)];
}

/**
 * For a port that ranks its messages as a source does: the draw from which its generator is another one after all. That
 * is one whose draws are cut short, or one that goes astray for good once a mistyped slot comes round.
 */
async function driftFrom(ask: Ask, source: Source, standard: Standard): Promise<number | undefined> {
  const [known, actual] = await Promise.all([predict(ask, LONG_PROBE, source, standard), ask(LONG_PROBE)]);
  if (known?.source !== source || compareDelays(LONG_PROBE, known, actual)?.verdict !== "wrong") return undefined;
  // Other draws fit the port's own delays on a second link. A fault in its times does not.
  const own = await predict(ask, LONG_PROBE, "inferred", standard);
  if (!own || compareDelays(LONG_PROBE, own, actual)?.verdict === "wrong") return undefined;
  const gaps = own.trace.jitters.map((draw, i) => Math.abs(draw - known.trace.jitters[i]));
  const first = gaps.findIndex((gap, i) => gap > own.error(i));
  const staysAstray = first > 1 && first < 607 && gaps.slice(-8).every((gap) => gap > NEARLY);
  // With no loss, each message takes a draw for its one attempt and then one for its jitter.
  return gaps[first] <= NEARLY || staysAstray ? 2 * first + 1 : undefined;
}

async function usesGoGenerator(ask: Ask, standard: Standard): Promise<boolean> {
  const own = await unlessTrouble(predict(ask, { ...PROBES[0], count: 8 }, "inferred", standard));
  const go = firstDraws(PROBES[0].seed, OFFERED);
  // A stray number is this near to one of the draws at a chance of 1 in 250, and all eight must be.
  return own?.trace.jitters.every((jitter) => go.some((draw) => Math.abs(draw - jitter) < 1e-6)) ?? false;
}

function describeDifference(hasGoGenerator: boolean, offered?: Float64Array, drift?: number): string {
  const go = firstDraws(1, OFFERED);
  const at = offered?.findIndex((draw, i) => !(Math.abs(draw - go[i]) <= DRAW_ERROR)) ?? -1;
  const isNearlyGo = at > 0 || (at === 0 && Math.abs(Number(offered?.[0]) - go[0]) <= NEARLY);
  if (drift !== undefined || isNearlyGo) {
    const where = isNearlyGo
      ? `draw ${at} of seed 1, which is ${offered?.[at]} and not ${go[at]}`
      : `draw ${drift} of seed 1, or before`;
    return (
      `The port's generator is nearly Go's, but departs at ${where}. The model is right on these draws. ` +
      `Compare the seeding table with a starter's, and use all 63 bits of each output. ${TO_KEEP}`
    );
  }
  if (hasGoGenerator) {
    return (
      "The port has Go's generator, but spends its draws in another order. The reference takes one draw for each " +
      `attempt, even at loss 0, then one for jitter if jitter is above 0. ${TO_KEEP}`
    );
  }
  if (offered && at < 0)
    return `\`random\` gives Go's draws, but \`simulate\` does not use them: it has other draws. ${FOR_GO}`;
  return UNIDENTIFIED.difference;
}

/** Whether Go's first draw is the same with its bits cut as with them rounded. A port that cuts them is close. */
function survivesCutting(seed: number): boolean {
  return Number(goRandom(seed).int63() >> 10n) / 2 ** 53 === firstDraws(seed, 1)[0];
}

/** Draws for loss rates to be set against. `salt` moves them to other seeds. */
async function sampleDraws(
  drawsOf: (seed: number, count: number) => Float64Array | Promise<Float64Array>,
  depth: Depth,
  salt: number,
): Promise<Pick<DrawProfile, "firstDraws" | "leastDraw" | "step">> {
  const ordinary = Array.from({ length: 120 }, (_, i) => 1 + ((Math.abs(salt) + 7 * i) % 120));
  const seeds = ordinary.filter(survivesCutting).slice(0, depth === "quick" ? 10 : 24);
  const [seed] = seeds;
  const [list, ...firsts] = await Promise.all([
    drawsOf(seed, Math.min(20_000, DEPTHS[depth].largestSize)),
    ...seeds.map((one) => drawsOf(one, 1)),
  ]);
  const sorted = list.toSorted();
  const gaps = sorted.map((draw, i) => draw - sorted[i - 1]).filter((gap) => gap > 0);
  return {
    firstDraws: seeds.map((one, i) => ({ seed: one, draw: firsts[i][0] })),
    leastDraw: { seed, index: list.indexOf(sorted[0]), draw: sorted[0] },
    step: gaps.reduce((least, gap) => Math.min(least, gap), 1),
  };
}

/** A request that gets no answer tells nothing here. It is for the caller to hold that against the port. */
export async function identifyDraws(ask: Ask, depth: Depth, salt: number): Promise<DrawProfile> {
  const unmeasured: Standard = { profile: UNIDENTIFIED, depth };
  const [clockOrigin = 0, goProbe, offered] = await Promise.all([
    unlessTrouble(measureClockOrigin(ask)),
    followedProbe(ask, "go", unmeasured),
    unlessTrouble(ask({ name: "random", seed: 1, count: OFFERED })),
  ]);
  const base = { ...UNIDENTIFIED, clockOrigin, offersRandom: offered !== undefined };
  const standard: Standard = { profile: base, depth };
  const drift = goProbe && (await unlessTrouble(driftFrom(ask, "go", standard)));
  if (goProbe && drift === undefined) {
    return {
      ...base,
      ...(await sampleDraws(firstDraws, depth, salt)),
      step: 0,
      source: "go",
      probe: goProbe,
      hasGoGenerator: true,
    };
  }

  const askDraws = (seed: number, count: number): Promise<Float64Array> => ask({ name: "random", seed, count });
  const [replayProbe, replayDrift, sample, inferredProbe, hasGoGenerator] = await Promise.all([
    offered && followedProbe(ask, "replay", standard),
    offered && unlessTrouble(driftFrom(ask, "replay", standard)),
    offered && unlessTrouble(sampleDraws(askDraws, depth, salt)),
    followedProbe(ask, "inferred", standard),
    usesGoGenerator(ask, standard),
  ]);
  const other = { ...base, hasGoGenerator, difference: describeDifference(hasGoGenerator, offered, drift) };
  if (replayProbe && replayDrift === undefined && sample)
    return { ...other, ...sample, source: "replay", probe: replayProbe };
  return inferredProbe ? { ...other, source: "inferred", probe: inferredProbe } : other;
}
