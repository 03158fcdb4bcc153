// Guards that the reference spells out, and that ports leave out.
import type { Request, SamplesRequest, SimulateRequest } from "../../port/request.ts";
import type { GuardCause } from "./cause.ts";

const ofRun =
  (applies: (run: SimulateRequest) => boolean, change: Partial<SimulateRequest>) =>
  (request: Request): Request | undefined =>
    request.name === "simulate" && applies(request) ? { ...request, ...change } : undefined;

const ofSamples =
  (applies: (request: SamplesRequest) => boolean, change: Partial<SamplesRequest>) =>
  (request: Request): Request | undefined =>
    "samples" in request && applies(request) ? { ...request, ...change } : undefined;

export const GUARDS: readonly GuardCause[] = [
  {
    id: "streams-guard",
    message: "The reference treats streams below 1 as 1, and the port does not.",
    apply: ofRun((run) => run.streams < 1, { streams: 1 }),
  },
  {
    id: "factor-guard",
    message: "The reference treats an rtoFactor at or below 0 as 2, and the port does not.",
    apply: ofRun((run) => run.rtoFactor <= 0, { rtoFactor: 2 }),
  },
  {
    id: "jitter-guard",
    message: "The reference treats jitter below 0 as none, and takes no draw for it. The port does not.",
    apply: ofRun((run) => run.jitterMs < 0, { jitterMs: 0 }),
  },
  {
    id: "no-messages",
    message: "For a count of 0 the reference gives no delays, and the answer is a bare `ok`.",
    apply: ofRun((run) => run.count === 0, { count: 1 }),
  },
  {
    id: "no-samples",
    message: "With no samples the reference gives 0 for every statistic, and the port does not.",
    apply: ofSamples(({ samples }) => samples.length === 0, { samples: [1, 1] }),
  },
  {
    id: "rank-guard",
    message: "The reference keeps the rank from 1 to n, so that any p gives a sample. The port does not.",
    apply: ofSamples(({ name, p }) => name === "percentile" && (p <= 0 || p >= 100), { p: 40 }),
  },
];
