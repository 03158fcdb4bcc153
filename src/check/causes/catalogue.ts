import type { Cause } from "./cause.ts";
import { DRAWS, HARMLESS } from "./draws.ts";
import { EXPERIMENTS } from "./experiments.ts";
import { GUARDS } from "./guards.ts";
import { STATISTICS } from "./statistics.ts";
import { TIMING } from "./timing.ts";

/** Every cause that has words of its own. Those that a single answer shows are worded where it is judged. */
export const CAUSES: readonly Cause[] = [...HARMLESS, ...DRAWS, ...TIMING, ...STATISTICS, ...GUARDS, ...EXPERIMENTS];
