// Compares a port's delays with a prediction.
import type { SimulateRequest } from "../../port/request.ts";
import type { Failure } from "./failure.ts";
import type { Prediction } from "./prediction.ts";

export function compareDelays(run: SimulateRequest, prediction: Prediction, actual: Float64Array): Failure | undefined {
  const { delays, bound, evidence, source, failure } = prediction;
  if (failure) return failure;
  const inexact = actual.findIndex((got, i) => got !== delays[i]);
  if (inexact < 0) return undefined;
  const shown = { stage: "arrival", requests: [...evidence, run], expected: delays, actual, source } as const;
  const index = actual.findIndex((got, i) => got !== delays[i] && !(Math.abs(got - delays[i]) <= bound(i)));
  if (index >= 0) {
    const message = `Message ${index} has a delay of ${actual[index]}, not ${delays[index]}.`;
    return { ...shown, verdict: "wrong", message, index };
  }
  const message = `The delay of message ${inexact} differs from Go's by rounding alone.`;
  return { ...shown, verdict: "close", message, index: inexact };
}
