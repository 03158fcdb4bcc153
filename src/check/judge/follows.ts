// Whether a port takes its draws from a given source, such as Go's generator. It compares only which delays are longer
// than which, so that a wrong timeout or trip does not hide the draws.
import type { Ask } from "../../port/connection.ts";
import type { SimulateRequest } from "../../port/request.ts";
import type { JudgingContext } from "./context.ts";
import { predict } from "./predict.ts";
import type { Prediction } from "./prediction.ts";
import { type DrawSource, PROBE_COUNT } from "./profile.ts";

/**
 * In the runs that are sent here, two delays that differ by this many milliseconds keep their order under any rounding.
 */
const CLEAR_GAP_MS = 2;
/**
 * A first message that is lost this often, and has the predicted delay, is proof enough that the draws are the same.
 */
const CONCLUSIVE_RETRIES = 12;

/** The messages to compare. Where loss is rare, the few that are lost say the most. */
function messagesToCompare({ trace, source }: Prediction): number[] {
  const all = [...trace.retries.keys()];
  const lost = all.filter((i) => trace.retries[i] > 0).slice(0, 16);
  const hasJitter = trace.jitters.some((draw) => draw > 0);
  // A port may use the draws of its `random` at first and others later, so the last messages are compared too.
  const last = source === "offered" ? all.slice(-PROBE_COUNT) : [];
  return [...all.slice(0, PROBE_COUNT), ...(hasJitter ? [] : lost), ...last];
}

/** Whether the port ranks the messages as the prediction does. That survives a wrong timeout, trip or jitter scale. */
export async function followsSource(
  ask: Ask,
  probe: SimulateRequest,
  source: DrawSource,
  judging: JudgingContext,
): Promise<boolean> {
  const [prediction, actual] = await Promise.all([predict(ask, probe, source, judging), ask(probe)]);
  if (prediction?.source !== source) return false;
  const { delays, trace, bound } = prediction;
  // Near certain loss, a limit on retransmissions upsets the order. The first message may still show the draws.
  const isConclusive = probe.jitterMs > 0 && trace.retries[0] >= CONCLUSIVE_RETRIES;
  if (isConclusive && Math.abs(actual[0] - delays[0]) <= bound(0)) return true;
  const messages = messagesToCompare(prediction);
  const isClearlyBelow = (i: number, j: number): boolean => delays[i] + CLEAR_GAP_MS < delays[j];
  return (
    messages.some((i) => isClearlyBelow(i, 0) || isClearlyBelow(0, i)) &&
    messages.every((i) => messages.every((j) => !isClearlyBelow(i, j) || actual[i] < actual[j]))
  );
}
