// The parts of a port, in the order in which data flows through it, and how each is seen alone.
import { alone } from "../../laws/law.ts";
import { largest } from "../../laws/tolerance.ts";
import { type FunctionName, SUMMARY_PERCENTILES } from "../../model/functions.ts";
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import { isOrdinarySeed } from "../checks/cases/run-edges.ts";
import { PROBE } from "../judge/profile.ts";
import type { PartId, Stage } from "../report.ts";

export interface Part {
  readonly id: PartId;
  readonly stage: Stage;
  /** The function that it lies in. */
  readonly of: FunctionName;
  /** The parts that cannot be judged while this one has a fault with no name. */
  readonly hides: readonly PartId[];
  /** The request with all later parts switched off. Nothing where it does not use this part. */
  isolate(request: Request): Request | undefined;
  /** The same with this part switched off too. One of these must pass. */
  controls(request: Request): Request[];
}

function ofRuns<T>(change: (run: SimulateRequest) => T, otherwise: T): (request: Request) => T {
  return (request) => (request.name === "simulate" ? change(request) : otherwise);
}

const withoutLoss = (run: SimulateRequest): SimulateRequest => alone({ ...run, lossRate: 0 });
const withoutChance = (run: SimulateRequest): SimulateRequest => alone({ ...run, lossRate: 0, jitterMs: 0 });

/** The same run with its messages too far apart to block, whatever the port makes of the streams. */
export function spaced(run: SimulateRequest, delays: ArrayLike<number>): SimulateRequest {
  return { ...run, intervalMs: Math.min(Math.max(Math.ceil(2 * largest(delays)), run.intervalMs), 1e290) };
}

/** The requests that give a summary's four fields one at a time. */
export function fieldsOf(request: SamplesRequest): SamplesRequest[] {
  const percentiles = SUMMARY_PERCENTILES.map((p): SamplesRequest => ({ ...request, name: "percentile", p }));
  return [...percentiles, { ...request, name: "mean" }];
}

function statistic(id: PartId & Stage, of: FunctionName): Part {
  const isolate = (request: Request): Request | undefined => (request.name === of ? request : undefined);
  return { id, stage: id, of, hides: [], isolate, controls: () => [] };
}

export const PART: Record<PartId, Part> = {
  generator: {
    id: "generator",
    stage: "draws",
    of: "simulate",
    hides: ["jitter", "retransmission", "delivery"],
    // The first jitters show the draws of a seed. Where ordinary seeds get many more right, the jitter itself is sound.
    isolate(request) {
      if (request.name !== "simulate") return request.name === "random" ? request : undefined;
      return isOrdinarySeed(request.seed)
        ? undefined
        : withoutLoss({ ...PROBE, seed: request.seed, count: 3, intervalMs: 1024 });
    },
    controls: ofRuns((run) => [alone({ ...run, seed: 1, count: 500 })], []),
  },
  trip: {
    id: "trip",
    stage: "arrival",
    of: "simulate",
    hides: ["jitter", "retransmission", "delivery"],
    isolate: ofRuns<Request | undefined>(withoutChance, undefined),
    controls: () => [],
  },
  jitter: {
    id: "jitter",
    stage: "arrival",
    of: "simulate",
    hides: ["retransmission", "delivery"],
    isolate: ofRuns((run) => (run.jitterMs > 0 ? withoutLoss(run) : undefined), undefined),
    controls: ofRuns((run) => [withoutChance(run)], []),
  },
  retransmission: {
    id: "retransmission",
    stage: "arrival",
    of: "simulate",
    hides: ["delivery"],
    isolate: ofRuns((run) => (run.lossRate > 0 ? alone(run) : undefined), undefined),
    controls: ofRuns((run) => [withoutLoss(run)], []),
  },
  delivery: {
    id: "delivery",
    stage: "delivery",
    of: "simulate",
    hides: [],
    isolate: ofRuns<Request | undefined>((run) => run, undefined),
    controls: ofRuns((run) => [alone(run)], []),
  },
  percentile: statistic("percentile", "percentile"),
  mean: statistic("mean", "mean"),
  summary: statistic("summary", "summarize"),
};

export const PARTS: readonly Part[] = Object.values(PART);

/** The last part that a request needs. A fault in that part, or in any before it, may show in its answer. */
export function lastPartOf(request: Request): Part {
  if (request.name !== "simulate") return PARTS.find((part) => part.isolate(request)) as Part;
  if (request.streams !== Math.max(request.count, 1)) return PART.delivery;
  return [PART.retransmission, PART.jitter].find((part) => part.isolate(request)) ?? PART.trip;
}

export function isBefore(first: Part, second: Part): boolean {
  return PARTS.indexOf(first) < PARTS.indexOf(second);
}
