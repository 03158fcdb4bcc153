import { refuse } from "../model/validate.ts";
import { REQUIREMENTS, type Requirement } from "./verdict.ts";

export interface CheckOptions {
  /** The lowest verdict that passes. Default `close`. */
  require?: Requirement;
  /** Seeds the generated cases. Default 1. */
  seed?: number | "random";
  /** Generated cases for each law. Default 100. */
  runs?: number;
  /** Check ids, groups such as `law`, or patterns with `*`. */
  only?: string | readonly string[];
  skip?: string | readonly string[];
  /** Seconds for each answer. Default 10. */
  timeout?: number;
  /** Seconds for the first answer. Default 60. */
  startupTimeout?: number;
  /** Told of each step as it starts. */
  onProgress?: (step: string) => void;
}

export interface Settings extends Required<CheckOptions> {
  seed: number;
  only: string[];
  skip: string[];
}

export const DEFAULTS = { require: "close", seed: 1, runs: 100, timeout: 10, startupTimeout: 60 } as const;
export const MAX_RUNS = 20_000;
const MAX_SECONDS = 86_400;

function patterns(given: CheckOptions["only"] = []): string[] {
  return [given].flat().flatMap((list) => list.split(",").map((pattern) => pattern.trim()));
}

function seconds(name: "timeout" | "startupTimeout", options: CheckOptions): number {
  const value = options[name] ?? DEFAULTS[name];
  const valid = Number.isFinite(value) && value > 0 && value <= MAX_SECONDS;
  return valid ? value : refuse(name, `a number of seconds above 0, up to ${MAX_SECONDS}`, value);
}

export function settle(options: CheckOptions): Settings {
  const known = [...Object.keys(DEFAULTS), "only", "skip", "onProgress"];
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) refuse("an option", `one of ${known.join(", ")}`, unknown);
  const { require = DEFAULTS.require, runs = DEFAULTS.runs, onProgress = () => {} } = options;
  const seed = options.seed === "random" ? Math.floor(Math.random() * 2 ** 31) : (options.seed ?? DEFAULTS.seed);
  if (!REQUIREMENTS.includes(require)) refuse("require", "exact, close or equivalent", require);
  if (!Number.isSafeInteger(seed)) refuse("seed", 'a whole number or "random"', seed);
  if (!Number.isInteger(runs) || runs < 1 || runs > MAX_RUNS)
    refuse("runs", `a whole number from 1 to ${MAX_RUNS}`, runs);
  return {
    require,
    seed,
    runs,
    only: patterns(options.only),
    skip: patterns(options.skip),
    timeout: seconds("timeout", options),
    startupTimeout: seconds("startupTimeout", options),
    onProgress,
  };
}
