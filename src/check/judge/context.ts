import type { SimulateRequest } from "../../port/request.ts";
import type { Depth } from "../report.ts";
import type { Prediction } from "./prediction.ts";
import type { DrawProfile } from "./profile.ts";
import type { Variant } from "./variant.ts";

/** What a judge needs in order to work out the right answer to a request. */
export interface JudgingContext {
  readonly profile: DrawProfile;
  readonly depth: Depth;
  /** Set while a failure is explained: the simulator with the mistakes found so far built in. */
  readonly variant?: Variant;
  readonly onPrediction?: (run: SimulateRequest, prediction: Prediction) => void;
}
