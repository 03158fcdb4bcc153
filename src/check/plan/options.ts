import * as v from "valibot";
import { validateOptions } from "../../option-checks.ts";
import { type Caller, optionFor } from "../../port/caller.ts";
import { UsageError } from "../../usage-error.ts";
import type { Depth } from "../report.ts";
import { REQUIREMENTS, type Requirement } from "../verdict.ts";
import { ALLOWABLE_CAUSES } from "./allowable.ts";
import { DEFAULTS, DEPTH_NAMES, DEPTHS, MAX_RUNS } from "./depth.ts";
import { type RecordingFile, readRecording } from "./recording.ts";
import { type ReplayedFinding, readReplay } from "./replay.ts";

export interface CheckOptions {
  /** The lowest verdict that passes. Default `close`. */
  require?: Requirement;
  /** How large the requests get, and whether they leave the working range. Default `normal`. */
  depth?: Depth;
  /** Seeds the generated cases. Default 1. */
  seed?: number | "random";
  /** Generated cases for each law. Default 100, or 10 at depth `quick`. */
  runs?: number;
  /** Functions such as `percentile`, check ids, groups such as `law`, or patterns with `*`. */
  only?: string | readonly string[];
  skip?: string | readonly string[];
  /** Causes that the port has on purpose, such as `streams-guard`. */
  allow?: string | readonly string[];
  /** The path of a JSON report, whose requests are sent first. */
  replay?: string;
  /** The path of a recording from `holcheck record`, to compare the port with in place of the book's simulator. */
  reference?: string;
  /** For a command that takes its requests from a file, a round at a time. */
  batch?: boolean;
  /** Seconds for each answer. By default the wait grows with the request and the port's speed. */
  timeout?: number;
  /** Seconds for the first answer. Default 60. */
  startupTimeout?: number;
  /** Files to write the report to: `.json`, `.xml` (JUnit) or `.md`. */
  report?: string | readonly string[];
  /** Told of each step as it starts. */
  onProgress?: (step: string) => void;
}

/** The options once they are checked, with every default filled in. */
export interface Settings {
  readonly require: Requirement;
  /** Whether the caller asked for that verdict in so many words. */
  readonly isRequireExplicit: boolean;
  readonly depth: Depth;
  readonly seed: number;
  readonly runs: number;
  readonly isRunsExplicit: boolean;
  readonly only: readonly string[];
  readonly skip: readonly string[];
  readonly allow: readonly string[];
  /** The findings whose requests are sent first. */
  readonly replay: readonly ReplayedFinding[];
  /** What the option `reference` names. Only the plan reads this, to choose its `Reference`. */
  readonly recording?: RecordingFile;
  readonly batch: boolean;
  readonly timeout?: number;
  readonly startupTimeout: number;
  readonly onProgress: (step: string) => void;
  readonly caller: Caller;
}

const MAX_SECONDS = 86_400;
const TEXTS = v.union([v.string(), v.array(v.string())]);
const WORDS = v.message(TEXTS, "a text or an array of texts");
const SECONDS = v.message(
  v.pipe(v.number(), v.gtValue(0), v.maxValue(MAX_SECONDS)),
  `a number of seconds above 0, up to ${MAX_SECONDS}`,
);
const SEED = v.union([v.literal("random"), v.pipe(v.number(), v.safeInteger())]);
const RUNS = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_RUNS));

const SCHEMAS: Record<keyof CheckOptions, v.GenericSchema> = {
  require: v.picklist(REQUIREMENTS, "exact, close or equivalent"),
  depth: v.picklist(DEPTH_NAMES, "quick, normal or deep"),
  seed: v.message(SEED, `a whole number within ±${Number.MAX_SAFE_INTEGER}, or "random"`),
  runs: v.message(RUNS, `a whole number from 1 to ${MAX_RUNS}`),
  only: WORDS,
  skip: WORDS,
  allow: WORDS,
  replay: v.string("a string"),
  reference: v.string("a string"),
  batch: v.boolean("a boolean"),
  timeout: SECONDS,
  startupTimeout: SECONDS,
  onProgress: v.function("a function"),
  report: v.message(TEXTS, "a path or an array of paths"),
};
export const OPTION_NAMES = Object.keys(SCHEMAS);

function words(given: CheckOptions["only"] = []): string[] {
  return [given].flat().flatMap((list) => list.trim().split(/\s*,\s*|\s+/));
}

function allowed(given: CheckOptions["allow"]): string[] {
  const causes = [...new Set(words(given))];
  const other = causes.find((cause) => !Object.hasOwn(ALLOWABLE_CAUSES, cause));
  if (other === undefined) return causes;
  throw new UsageError(
    `allow "${other}" is not a cause that can be allowed. These are: ${Object.keys(ALLOWABLE_CAUSES).join(", ")}.`,
  );
}

/** A recording has its cases and its draws, so the options that would choose others are wrong with it. */
function recordingFor(given: CheckOptions, caller: Caller): Settings["recording"] {
  const { reference: file, depth } = given;
  if (file === undefined) return undefined;
  const other = (["replay", "seed", "runs"] as const).find((name) => given[name] !== undefined);
  const clash =
    given.require === "equivalent" ? optionFor(caller, "require", "equivalent") : other && optionFor(caller, other);
  if (clash) {
    const option = optionFor(caller, "reference");
    throw new UsageError(`${clash} cannot go with ${option}. A recording fixes the cases, and the draws in them.`);
  }
  const recording = readRecording(file);
  if (depth !== undefined && DEPTH_NAMES.indexOf(depth) > DEPTH_NAMES.indexOf(recording.depth)) {
    throw new UsageError(
      `${file} was recorded at depth ${recording.depth}. For depth ${depth}, record it at that depth.`,
    );
  }
  return { ...recording, file };
}

/** Throws a `UsageError` for a wrong call. */
export function readOptions(given: CheckOptions, caller: Caller = "library"): Settings {
  validateOptions(given, SCHEMAS);
  const recording = recordingFor(given, caller);
  const { require = DEFAULTS.require, depth = recording?.depth ?? DEFAULTS.depth, seed = DEFAULTS.seed } = given;
  return {
    require,
    isRequireExplicit: given.require !== undefined,
    depth,
    seed: seed === "random" ? Math.floor(Math.random() * 2 ** 31) : seed,
    runs: given.runs ?? DEPTHS[depth].runs,
    isRunsExplicit: given.runs !== undefined,
    only: words(given.only),
    skip: words(given.skip),
    allow: allowed(given.allow),
    replay: given.replay === undefined ? [] : readReplay(given.replay),
    recording,
    batch: given.batch ?? false,
    timeout: given.timeout,
    startupTimeout: given.startupTimeout ?? DEFAULTS.startupTimeout,
    onProgress: given.onProgress ?? (() => {}),
    caller,
  };
}
