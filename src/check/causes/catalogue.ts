import type { Cause } from "./cause.ts";
import { DRAWS, HARMLESS } from "./draws.ts";
import { EXPERIMENTS, STALE_ANSWER } from "./experiments.ts";
import { GUARDS } from "./guards.ts";
import { STATISTICS } from "./statistics.ts";
import { TIMING } from "./timing.ts";

/** The causes of wrong numbers that are the model with one thing changed. */
export const MODEL_CAUSES = { runs: [...DRAWS, ...TIMING], samples: STATISTICS };

/** Every cause that has words of its own. Those that a single answer shows are worded where it is judged. */
export const CAUSES: readonly Cause[] = [
  ...HARMLESS,
  ...DRAWS,
  ...TIMING,
  ...STATISTICS,
  ...GUARDS,
  ...EXPERIMENTS,
  STALE_ANSWER,
];
