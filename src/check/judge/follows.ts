// Tests whether a port takes its random draws from a given source, such as Go's generator. It compares only the order
// of the delays, not their values, so that a port with a wrong timeout or one-way time is still recognised.
import type { Ask } from "../../port/connection.ts";
import type { SimulateRequest } from "../../port/request.ts";
import type { JudgingContext } from "./context.ts";
import { predict } from "./predict.ts";
import type { Prediction } from "./prediction.ts";
import { type DrawSource, PROBE_COUNT } from "./profile.ts";

/** Two predicted delays are compared only if they differ by more than this, so that rounding cannot swap them. */
const CLEAR_GAP_MS = 2;
/** If the first message is lost at least this often and has the predicted delay, that alone proves the source. */
const CONCLUSIVE_RETRIES = 12;

/**
 * Returns the indices of the messages to compare. Without jitter only losses reveal the draws, so some lost messages
 * are added.
 */
function messagesToCompare({ trace, source }: Prediction): number[] {
  const all = [...trace.retries.keys()];
  const lost = all.filter((i) => trace.retries[i] > 0).slice(0, 16);
  const hasJitter = trace.jitters.some((draw) => draw > 0);
  // A port may start on the draws that it reports for a `random` request, and switch later. So also compare the last
  // messages.
  const last = source === "reported" ? all.slice(-PROBE_COUNT) : [];
  return [...all.slice(0, PROBE_COUNT), ...(hasJitter ? [] : lost), ...last];
}

/** Sends the run `probe`. Returns whether its delays are in the order that the draws of `source` predict. */
export async function followsSource(
  ask: Ask,
  probe: SimulateRequest,
  source: DrawSource,
  judging: JudgingContext,
): Promise<boolean> {
  const [prediction, actual] = await Promise.all([predict(ask, probe, source, judging), ask(probe)]);
  if (prediction?.source !== source) return false;
  const { delays, trace, bound } = prediction;
  // Near 100% loss, a port with a retry limit changes the order. Its first message may still reveal the draws.
  const isConclusive = probe.jitterMs > 0 && trace.retries[0] >= CONCLUSIVE_RETRIES;
  if (isConclusive && Math.abs(actual[0] - delays[0]) <= bound(0)) return true;
  const messages = messagesToCompare(prediction);
  const isClearlyBelow = (i: number, j: number): boolean => delays[i] + CLEAR_GAP_MS < delays[j];
  return (
    messages.some((i) => isClearlyBelow(i, 0) || isClearlyBelow(0, i)) &&
    messages.every((i) => messages.every((j) => !isClearlyBelow(i, j) || actual[i] < actual[j]))
  );
}
