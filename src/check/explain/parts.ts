// How the parts of a port depend on each other. In a run, data flows through the generator, trip, jitter,
// retransmission and delivery, in that order. A request can switch the later parts off: with no loss nothing is
// retransmitted, and with one stream for each message nothing waits to be delivered.
import { withStreamPerMessage } from "../../laws/law.ts";
import { likelyEnd } from "../../laws/range.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";
import type { PartId } from "../report.ts";

/** For each part: the parts that cannot be judged while it has a fault with no known cause. */
export const PARTS_HIDDEN_BY: Partial<Record<PartId, PartId[]>> = {
  generator: ["jitter", "retransmission", "delivery"],
  trip: ["jitter", "retransmission", "delivery"],
  jitter: ["retransmission", "delivery"],
  retransmission: ["delivery"],
};

/** For each part: the values that switch the later parts off, once each message has its own stream. */
const ISOLATING_VALUES = { trip: { lossRate: 0, jitterMs: 0 }, jitter: { lossRate: 0 }, retransmission: {} };

/** Returns the request with all parts after `part` switched off. Any other request than a run is returned as it is. */
export function isolatePart<R extends Request>(part: PartId | undefined, request: R): R {
  const canIsolate = part === "trip" || part === "jitter" || part === "retransmission";
  if (!canIsolate || request.name !== "simulate") return request;
  return { ...request, ...ISOLATING_VALUES[part], streams: withStreamPerMessage(request).streams };
}

/** Returns the run with its messages too far apart to block each other, even if the port ignores `streams`. */
export function withWideSpacing(run: SimulateRequest): SimulateRequest {
  return { ...run, intervalMs: Math.ceil(likelyEnd({ ...run, count: 0 })) };
}
