import type { SimulateRequest } from "../../port/request.ts";
import type { Depth } from "../report.ts";
import type { Prediction } from "./prediction.ts";
import type { DrawProfile } from "./profile.ts";
import type { Variant } from "./variant.ts";

/** What a port's answers are held to. */
export interface Standard {
  readonly profile: DrawProfile;
  readonly depth: Depth;
  /** The model to hold it to, where that is not the reference. */
  readonly variant?: Variant;
  readonly onPrediction?: (run: SimulateRequest, prediction: Prediction) => void;
}
