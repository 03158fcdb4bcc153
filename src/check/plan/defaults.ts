export const DEFAULTS = { require: "close", depth: "normal", seed: 1, startupTimeout: 60 } as const;
export const MAX_RUNS = 20_000;
