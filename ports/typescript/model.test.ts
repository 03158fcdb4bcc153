import { describePort } from "holcheck/vitest";
import { mean, percentile, simulate, summarize } from "./model.js";

// Each check is a test. For watch mode, add depth: "quick".
describePort("my port", { simulate, percentile, mean, summarize }, { require: "exact" });
