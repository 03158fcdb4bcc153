// Guards that the reference spells out, and that ports leave out.
import type { Request } from "../../port/request.ts";
import type { GuardCause } from "./cause.ts";

/** Whether a request has a seed that is negative, or too wide for an int32. */
export function hasOddSeed(request: Request): boolean {
  return "seed" in request && (request.seed < 0 || request.seed >= 2 ** 31);
}

export const GUARDS: readonly GuardCause[] = [
  {
    id: "streams-guard",
    part: "delivery",
    message: "The reference treats streams below 1 as 1, and the port does not.",
    covers: (request) => request.name === "simulate" && request.streams < 1,
    change: () => ({ streams: 1 }),
  },
  {
    id: "factor-guard",
    part: "retransmission",
    message: "The reference treats an rtoFactor at or below 0 as 2, and the port does not.",
    covers: (request) => request.name === "simulate" && request.rtoFactor <= 0,
    change: () => ({ rtoFactor: 2 }),
  },
  {
    id: "jitter-guard",
    part: "jitter",
    message: "The reference treats jitter below 0 as none, and takes no draw for it. The port does not.",
    covers: (request) => request.name === "simulate" && request.jitterMs < 0,
    change: () => ({ jitterMs: 0 }),
  },
  {
    id: "no-messages",
    part: "trip",
    message: "For a count of 0 the reference gives no delays, and the port does not.",
    covers: (request) => request.name === "simulate" && request.count === 0,
    change: () => ({ count: 1 }),
  },
  {
    id: "no-samples",
    message: "With no samples the reference gives 0 for every statistic, and the port does not.",
    covers: (request) => "samples" in request && request.samples.length === 0,
    change: () => ({ samples: [1, 1] }),
  },
  {
    id: "rank-guard",
    message: "The reference keeps the rank from 1 to n, so that any p gives a sample. The port does not.",
    covers: (request) => request.name === "percentile" && (request.p <= 0 || request.p > 100),
    // Both have the same rank as before, the first or the last.
    change: (request) => ({ p: "p" in request && request.p <= 0 ? 1e-5 : 99.99999 }),
  },
  {
    id: "seed-refused",
    part: "generator",
    message: "The port fails on a seed that is negative or wider than 31 bits. The reference takes any int64.",
    covers: hasOddSeed,
    change: () => ({ seed: 1 }),
    needsRefusal: true,
  },
];
