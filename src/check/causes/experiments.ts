// Causes that no single answer shows: state, an ignored seed, and narrow floats.
import { isDeepStrictEqual } from "node:util";
import { simulate } from "../../model/simulate.ts";
import { mean } from "../../model/statistics.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import { TYPICAL, typical } from "../cases/runs.ts";
import { everyRequest } from "../cases/samples.ts";
import type { Place } from "../result.ts";
import type { Session } from "../session.ts";
import type { ExperimentCause } from "./cause.ts";

const UNBLOCKED: SimulateRequest = { ...TYPICAL, count: 8, intervalMs: 0, streams: 16 };
const CERTAIN: SimulateRequest = { ...TYPICAL, lossRate: 0, jitterMs: 0, streams: 1 };

async function onAFreshPort(session: Session, ...requests: Request[]): Promise<Float64Array[]> {
  await session.fresh();
  return Promise.all(requests.map(session.ask));
}

const SCALES = [1.1e-7, 1.1, 3.3e5];

/** Proved where every answer is a float32, within a few of its own roundings of the right one. */
function float32(stages: Place[], requests: (SimulateRequest | SamplesRequest)[]): ExperimentCause {
  const isNarrow = async (session: Session, request: SimulateRequest | SamplesRequest): Promise<boolean> => {
    const wanted = request.name === "simulate" ? simulate(request, 1) : [mean(request.samples)];
    const got = await session.ask(request);
    return wanted.every((value, i) => Math.fround(got[i]) === got[i] && Math.abs(got[i] / value - 1) <= 2 ** -20);
  };
  return {
    id: "float32",
    message: "The port holds numbers in float32. The reference uses 64-bit floats throughout.",
    stages,
    proves: async (session) =>
      (await Promise.all(requests.map((request) => isNarrow(session, request)))).every(Boolean),
  };
}

export const EXPERIMENTS: readonly ExperimentCause[] = [
  {
    id: "streams-kept",
    message:
      "The port keeps each stream's last delivery from one run to the next. The reference starts every run with none.",
    stages: ["state"],
    async proves(session) {
      const run = { ...CERTAIN, rttMs: 2, intervalMs: 10, count: 3 };
      const [, second, third] = await onAFreshPort(session, run, run, { ...run, count: 2, intervalMs: 4 });
      return session.port.restarts && isDeepStrictEqual([...second, ...third], [21, 11, 1, 21, 17]);
    },
  },
  {
    id: "generator-kept",
    message:
      "The port seeds its generator once, and each run goes on where the last stopped. The reference seeds a new one for every run.",
    stages: ["state"],
    async proves(session) {
      const [first, second] = await onAFreshPort(session, UNBLOCKED, UNBLOCKED);
      const [both] = await onAFreshPort(session, { ...UNBLOCKED, count: 16 });
      return isDeepStrictEqual([...first, ...second], [...both]);
    },
  },
  {
    id: "unseeded",
    message: "The port's draws differ from one start to the next. The reference's come from the request's seed alone.",
    stages: ["state"],
    async proves(session) {
      const [first] = await onAFreshPort(session, UNBLOCKED);
      const [second] = await onAFreshPort(session, UNBLOCKED);
      return session.port.restarts && !isDeepStrictEqual(first, second);
    },
  },
  {
    id: "seed-ignored",
    message: "The port gives the same run for every seed. The reference seeds its generator from the request.",
    stages: ["draws"],
    async proves(session) {
      const [first, ...others] = await Promise.all(
        [1, 2, 3, 42, 1000, 987_654_321].map((seed) => session.ask({ ...UNBLOCKED, seed })),
      );
      return new Set(first).size > 1 && others.every((other) => isDeepStrictEqual(first, other));
    },
  },
  float32(
    ["arrival", "delivery"],
    typical(
      1,
      SCALES.map((by) => ({ ...CERTAIN, rttMs: 61.7 * by, intervalMs: 0.37 * by })),
    ),
  ),
  float32(
    ["percentile", "summary"],
    SCALES.map((by) => ({ name: "percentile", p: 40, samples: [0.1 * by] })),
  ),
  float32(
    ["mean", "summary"],
    SCALES.map((by) => ({ name: "mean", p: 50, samples: [0.1 * by, 0.7 * by] })),
  ),
  {
    id: "fixed-decimals",
    message: "The port prints a fixed number of decimals, so small numbers become 0. Use %.17g, not %.17f.",
    stages: ["arrival", "delivery", "percentile", "mean", "summary"],
    async proves(session) {
      const requests = [{ ...CERTAIN, rttMs: 1e-200, count: 1 }, ...everyRequest([1e-200])];
      return (await Promise.all(requests.map(session.ask))).every(([value]) => value === 0);
    },
  },
];
