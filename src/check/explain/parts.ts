// The parts of a port, in the order in which data flows through them. A request alone can switch a part off: with no
// loss nothing is retransmitted, and with a stream for each message nothing waits for its delivery.
import { withStreamPerMessage } from "../../laws/law.ts";
import { likelyEnd } from "../../laws/range.ts";
import type { Request, SimulateRequest } from "../../port/request.ts";
import type { PartId } from "../report.ts";

interface Part {
  /** The parts that cannot be judged while this one has a fault with no name. */
  readonly hides: readonly PartId[];
  /** With a stream for each message, these values switch the later parts off. */
  readonly aloneWith?: Partial<SimulateRequest>;
}

export const PARTS: Record<PartId, Part> = {
  generator: { hides: ["jitter", "retransmission", "delivery"] },
  trip: { hides: ["jitter", "retransmission", "delivery"], aloneWith: { lossRate: 0, jitterMs: 0 } },
  jitter: { hides: ["retransmission", "delivery"], aloneWith: { lossRate: 0 } },
  retransmission: { hides: ["delivery"], aloneWith: {} },
  delivery: { hides: [] },
  percentile: { hides: [] },
  mean: { hides: [] },
  summary: { hides: [] },
};

/** The request with all parts behind this one switched off. */
export function isolatePart<R extends Request>(part: PartId | undefined, request: R): R {
  const values = part && PARTS[part].aloneWith;
  if (!values || request.name !== "simulate") return request;
  return { ...request, ...values, streams: withStreamPerMessage(request).streams };
}

/** The same run with its messages too far apart to block, whatever the port makes of the streams. */
export function withWideSpacing(run: SimulateRequest): SimulateRequest {
  return { ...run, intervalMs: Math.ceil(likelyEnd({ ...run, count: 0 })) };
}
