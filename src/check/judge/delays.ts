// Compares a port's delays with those that the model predicts, or that a recording holds.
import type { SimulateRequest } from "../../port/request.ts";
import { firstDifference, isWithin } from "./difference.ts";
import type { Failure } from "./failure.ts";
import type { Prediction } from "./prediction.ts";

type Expected = Pick<Prediction, "delays" | "bound"> & Partial<Prediction>;

export function compareDelays(run: SimulateRequest, expected: Expected, actual: Float64Array): Failure | undefined {
  const { delays, bound, evidence = [], source, failure } = expected;
  if (failure) return failure;
  const difference = firstDifference(delays, actual, (i) => isWithin(bound(i), actual[i], delays[i]));
  if (!difference) return undefined;
  const { index, verdict, words } = difference;
  // Where messages are dropped, the place of a delay is not the number of its message.
  const message =
    delays.length === run.count ? `Message ${index} has a delay of ${words}` : `Delay ${index} is ${words}`;
  const requests = [...evidence, run];
  return { kind: "mismatch", verdict, message, requests, index, expected: delays, actual, source, bound };
}
