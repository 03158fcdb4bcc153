import type { SimulateRequest } from "../../port/request.ts";
import type { Depth } from "../report.ts";
import type { Prediction } from "./prediction.ts";
import type { DrawProfile } from "./profile.ts";
import type { Variant } from "./variant.ts";

/** What is needed to work out the right answer to a request. */
export interface JudgingContext {
  /** What is known about the port's random draws. */
  readonly profile: DrawProfile;
  readonly depth: Depth;
  /** The value of --tolerance, if it was given. */
  readonly tolerance?: number;
  /** Set only while failures are explained: the port's known mistakes, to build into the expected answers. */
  readonly variant?: Variant;
  /** Called with the prediction for each run that is compared. */
  readonly onPrediction?: (run: SimulateRequest, prediction: Prediction) => void;
}
