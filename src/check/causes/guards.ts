// The causes for missing guards. A guard is the reference's rule for an input that makes no sense as it stands, such as
// "streams below 1 mean 1". Ports often leave one out.
import { ALLOWABLE_CAUSES } from "../plan/allowable.ts";
import type { GuardCause } from "./cause.ts";

const GUARDS: readonly Omit<GuardCause, "covers">[] = [
  {
    id: "streams-guard",
    part: "delivery",
    message: "The reference treats streams below 1 as 1, and the port does not.",
    change: () => ({ streams: 1 }),
  },
  {
    id: "factor-guard",
    part: "retransmission",
    message: "The reference treats an rtoFactor at or below 0 as 2, and the port does not.",
    change: () => ({ rtoFactor: 2 }),
  },
  {
    id: "jitter-guard",
    part: "jitter",
    message: "The reference treats jitter below 0 as none, and takes no draw for it. The port does not.",
    change: () => ({ jitterMs: 0 }),
  },
  {
    id: "no-messages",
    part: "trip",
    message: "For a count of 0 the reference gives no delays, and the port does not.",
    change: () => ({ count: 1 }),
  },
  {
    id: "no-samples",
    message: "With no samples the reference gives 0 for every statistic, and the port does not.",
    change: () => ({ samples: [1, 1] }),
  },
  {
    id: "rank-guard",
    message: "The reference keeps the rank from 1 to n, so that any p gives a sample. The port does not.",
    // These values of p are in range, and pick the same sample as before: the first, or the last.
    change: (request) => ({ p: "p" in request && request.p <= 0 ? 1e-5 : 99.99999 }),
  },
  {
    id: "seed-refused",
    part: "generator",
    message: "The port fails on a seed that is negative or wider than 31 bits. The reference takes any int64.",
    change: () => ({ seed: 1 }),
    onlyForErrors: true,
  },
];

export const GUARD_CAUSES: readonly GuardCause[] = GUARDS.map((guard) => ({
  ...guard,
  covers: ALLOWABLE_CAUSES[guard.id],
}));
