// holcheck/model: the reference in TypeScript. It imports nothing from Node, so it also runs in a browser.
export type { SimConfig } from "./config.ts";
export { type GoRandom, goRandom, goRandomFromState } from "./go-random.ts";
export { simulate } from "./simulate.ts";
export { mean, percentile, type Samples, type Summary, summarize } from "./statistics.ts";
