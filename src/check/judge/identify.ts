// Finds out where a port's draws come from, in a way that a fault elsewhere in the port does not upset.
import { firstDraws } from "../../model/go-random.ts";
import { type Ask, PortError } from "../../port/connection.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";
import { DRAW_ERROR } from "./chance.ts";
import { CALIBRATED } from "./infer.ts";
import { predict, type Source, usesDraws } from "./predict.ts";

/** Ports differ in which draws they take when there is no loss, or no jitter. */
const REGIMES = { both: {}, "no jitter": { jitterMs: 0 }, "no loss": { lossRate: 0 } };
type Regime = keyof typeof REGIMES;

export interface Knowledge {
  /** Missing where the draws depend on the times, as in an event-driven port. Then only laws apply. */
  readonly sources: Partial<Record<Regime, Source>>;
  /** A request on which the port follows its source. */
  readonly probe?: SimulateRequest;
  readonly offersRandom: boolean;
  /** It shows signs of Go's generator, whether or not it spends the draws as Go does. */
  readonly hasGoGenerator: boolean;
  /** Seeds that were tried, and whether the port follows Go on them. */
  readonly seeds: Map<bigint, Promise<boolean>>;
  readonly departingSeeds: bigint[];
  /** The port's first run, for a later process to repeat. */
  readonly first?: { request: Request; answer: Float64Array };
}

export function nothingKnown(): Knowledge {
  return { sources: {}, offersRandom: false, hasGoGenerator: false, seeds: new Map(), departingSeeds: [] };
}

export function sourceFor({ sources }: Knowledge, run: SimulateRequest): Source | undefined {
  if (!usesDraws(run)) return "go";
  return sources[run.lossRate === 0 ? "no loss" : run.jitterMs > 0 ? "both" : "no jitter"];
}

/** Whether the draws themselves are known, and not just what came of them. */
export function knowsDraws({ sources }: Knowledge): boolean {
  return sources.both === "go" || sources.both === "replay";
}

/** Whether Go's draws explain every answer so far, which makes statistics needless. */
export function followsGo({ sources, departingSeeds }: Knowledge): boolean {
  return Object.keys(REGIMES).every((regime) => sources[regime as Regime] === "go") && departingSeeds.length === 0;
}

const PROBE: SimulateRequest = {
  name: "simulate",
  ...CALIBRATED,
  seed: 1,
  lossRate: 0.25,
  count: 48,
  intervalMs: 0,
  streams: 1,
};

/** Any one will do, so that a fault in the ordering hides nothing. In each, retransmissions overlap later sends. */
const LAYOUTS = [
  { streams: 48, intervalMs: 2 ** -10 },
  { streams: 1, intervalMs: 600 },
];

/**
 * Whether the port ranks the messages as the prediction does. That survives a wrong timeout, trip or jitter scale.
 */
async function follows(ask: Ask, probe: SimulateRequest, source: Source): Promise<boolean> {
  const [prediction, actual] = await Promise.all([predict(ask, probe, source), ask(probe)]);
  if (!prediction) return false;
  const { delays } = prediction;
  const clearlyBelow = (i: number, j: number): boolean => delays[i] + 2 < delays[j];
  return (
    delays.some((_, i) => clearlyBelow(i, 0) || clearlyBelow(0, i)) &&
    delays.every((_, i) => delays.every((_, j) => !clearlyBelow(i, j) || actual[i] < actual[j]))
  );
}

async function followedProbe(ask: Ask, regime: Regime, source: Source): Promise<SimulateRequest | undefined> {
  for (const seed of [1, 2, 3]) {
    for (const layout of LAYOUTS) {
      const probe = { ...PROBE, ...layout, ...REGIMES[regime], seed };
      if (await follows(ask, probe, source)) return probe;
    }
  }
  return undefined;
}

async function offeredDraws(ask: Ask): Promise<Float64Array | undefined> {
  try {
    return await ask({ name: "random", seed: 1, count: 3 });
  } catch (error) {
    if (error instanceof PortError && error.trouble === "unsupported") return undefined;
    throw error;
  }
}

export async function identify(ask: Ask, withRandom: boolean): Promise<Knowledge> {
  const request = { ...PROBE, count: 3 };
  const first = { request, answer: await ask(request) };
  const offered = withRandom ? await offeredDraws(ask) : undefined;
  const sources: Knowledge["sources"] = {};
  let probe: SimulateRequest | undefined;
  let candidates: Source[] = offered ? ["go", "replay", "inferred"] : ["go", "inferred"];
  for (const regime of Object.keys(REGIMES) as Regime[]) {
    for (const source of candidates) {
      const followed = await followedProbe(ask, regime, source);
      if (!followed) continue;
      sources[regime] = source;
      probe ??= followed;
      break;
    }
    // A source that fails on ordinary requests can fit the others by accident only.
    candidates = sources.both ? [...new Set<Source>([sources.both, "inferred"])] : [];
  }
  const hasGoGenerator =
    sources.both === "go" ||
    (offered && Math.abs(offered[0] - firstDraws(1, 1)[0]) <= DRAW_ERROR) ||
    (await followedProbe(ask, "no jitter", "go")) !== undefined;
  return { ...nothingKnown(), sources, probe, first, hasGoGenerator, offersRandom: offered !== undefined };
}

/** Whether a port that follows Go on ordinary seeds does so on this one. */
export function followsGoWith(ask: Ask, knowledge: Knowledge, seed: bigint): Promise<boolean> {
  const { probe, seeds, departingSeeds } = knowledge;
  const known =
    seeds.get(seed) ??
    follows(ask, { ...(probe ?? PROBE), seed }, "go").then(
      (followed) => {
        if (!followed) departingSeeds.push(seed);
        return followed;
      },
      (error) => {
        seeds.delete(seed);
        throw error;
      },
    );
  seeds.set(seed, known);
  return known;
}
