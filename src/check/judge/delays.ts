// Compares a port's delays with a prediction, and says what the reference did where they part.
import { streamsOf } from "../../laws/law.ts";
import { rtoOf } from "../../model/config.ts";
import type { SimulateRequest } from "../../port/request.ts";
import type { Failure } from "./failure.ts";
import type { Prediction } from "./predict.ts";

const ROUNDED =
  "by rounding alone. For Go's bits, add and multiply in the reference's order, and turn off fused multiply-add " +
  "(-ffp-contract=off in C and C++; GOARCH=amd64 GOAMD64=v1 in Go).";

/** Whether a wrong delay is so nearly right that a float32, an epsilon or a rounded time is the likely reason. */
export function isSlightError(got: number, wanted: number): boolean {
  return Math.abs(got - wanted) < 1e-5 * wanted;
}

function times(n: number): string {
  return ["never lost", "lost once", "lost twice"][n] ?? `lost ${n} times`;
}

/** Where the expected delays come from, if not from the reference as it stands. */
function basis({ source, isReference }: Prediction): string[] {
  const fromRandom = "The expected delays rest on the port's own draws, which the first request gives.";
  const fromDelays = "The expected delays rest on the port's own losses and jitter, which the first request shows.";
  return [
    ...{ go: [], replay: [fromRandom], inferred: [fromDelays] }[source],
    ...(isReference ? [] : ["The expected delays allow for the other causes that are named here."]),
  ];
}

/** What happens to message `i` in the reference. */
function story(run: SimulateRequest, { trace, unblocked, delays, bound, source }: Prediction, i: number): string {
  const retries = trace.retries[i];
  const parts = [`${run.rttMs / 2} ms one way`];
  if (retries > 0) parts.unshift(`${retries} × ${rtoOf(run)} ms of timeout`);
  if (run.jitterMs > 0) parts.push(`about ${Number((trace.jitters[i] * run.jitterMs).toPrecision(6))} ms of jitter`);
  const waits = delays[i] > unblocked[i] + bound(i) ? `, then waits for message ${i - streamsOf(run)}` : "";
  const where = source === "go" ? "In the reference" : "On these draws";
  return `${where} it is ${times(retries)} and takes ${parts.join(" + ")}${waits}.`;
}

/** How the port's delay looks as a mistake in ordering, if it looks like one. */
function misordering(
  run: SimulateRequest,
  { unblocked, delays, bound }: Prediction,
  i: number,
  got: number,
): string | undefined {
  const streams = streamsOf(run);
  const near = (delay: number): boolean => Math.abs(got - delay) <= 2 * bound(i);
  if (i >= streams && near(unblocked[i])) return `is delivered before message ${i - streams} on the same stream.`;
  const other = delays.findIndex((delay, j) => (i - j) % streams !== 0 && near(delay + (j - i) * run.intervalMs));
  return other >= 0 && got > delays[i] ? `waits for message ${other}, which is on another stream.` : undefined;
}

function describeDifference(
  run: SimulateRequest,
  prediction: Prediction,
  i: number,
  got: number,
): Pick<Failure, "message" | "ifDelivery"> {
  const wanted = prediction.delays[i];
  const told = (what: string): string =>
    [`Message ${i} ${what}`, ...(prediction.isReference ? [story(run, prediction, i)] : []), ...basis(prediction)].join(
      " ",
    );
  const hint = isSlightError(got, wanted)
    ? " That is too much for rounding in 64 bits: look for a float32, an epsilon or a rounded time."
    : "";
  const order = misordering(run, prediction, i, got);
  return {
    message: told(`has a delay of ${got}, not ${wanted}.${hint}`),
    ifDelivery: order && told(order),
  };
}

export function compareDelays(run: SimulateRequest, prediction: Prediction, actual: Float64Array): Failure | undefined {
  const { delays, bound, evidence, failure } = prediction;
  if (failure) return failure;
  const inexact = actual.findIndex((got, i) => got !== delays[i]);
  if (inexact < 0) return undefined;
  const shown = { requests: [...evidence, run], expected: delays, actual };
  const index = actual.findIndex((got, i) => got !== delays[i] && !(Math.abs(got - delays[i]) <= bound(i)));
  if (index >= 0)
    return {
      ...shown,
      ...describeDifference(run, prediction, index, actual[index]),
      verdict: "wrong",
      stage: "arrival",
      index,
    };
  const message = `The delay of message ${inexact} differs from Go's ${ROUNDED}`;
  return { ...shown, verdict: "close", stage: "arrival", message, index: inexact };
}
