// Compares a port's delays with predicted or recorded ones.
import type { SimulateRequest } from "../../port/request.ts";
import { firstDifference, isWithin } from "./difference.ts";
import type { Failure } from "./failure.ts";
import type { Prediction } from "./prediction.ts";

type Expected = Pick<Prediction, "delays" | "bound"> & Partial<Prediction>;

/**
 * Returns the first difference as a failure: `close` if all are within `bound`, or else `wrong`. Returns undefined if
 * the delays are identical. If the prediction itself found a failure, returns that one.
 */
export function compareDelays(run: SimulateRequest, expected: Expected, actual: Float64Array): Failure | undefined {
  const { delays, bound, evidence = [], source, failure } = expected;
  if (failure) return failure;
  const difference = firstDifference(delays, actual, (i) => isWithin(bound(i), actual[i], delays[i]));
  if (!difference) return undefined;
  const { index, verdict, comparison } = difference;
  // If the recorded simulator dropped messages, delay `i` need not belong to message `i`, so do not name a message.
  const message =
    delays.length === run.count ? `Message ${index} has a delay of ${comparison}` : `Delay ${index} is ${comparison}`;
  const requests = [...evidence, run];
  return { kind: "mismatch", verdict, message, requests, index, expected: delays, actual, source, bound };
}
