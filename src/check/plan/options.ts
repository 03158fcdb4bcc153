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

export interface CheckPortOptions {
  /** The lowest verdict that passes. Default `close`. */
  require?: Requirement;
  /** How large the requests get. `deep` also sends times and samples of any magnitude. Default `normal`. */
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
  /** With `reference` only: milliseconds by which a delay may differ from the recorded one, and still be `close`. */
  tolerance?: number;
  /** Passes the requests in a file instead of over a pipe, and starts a new process for each group of them. */
  batch?: boolean;
  /** Seconds for each answer. By default the wait grows with the request and the port's speed. */
  timeout?: number;
  /** Seconds for the first answer. Default 60. */
  startupTimeout?: number;
  /** Files to write the report to: `.json`, `.xml` (JUnit) or `.md`. */
  report?: string | readonly string[];
  /** Called with the name of each step as it starts. */
  onProgress?: (step: string) => void;
}

/** The options after validation, with every default filled in. */
export interface Settings {
  readonly require: Requirement;
  /** True if the caller gave `require`, and false if it has its default. */
  readonly isRequireExplicit: boolean;
  readonly depth: Depth;
  readonly seed: number;
  readonly runs: number;
  readonly isRunsExplicit: boolean;
  readonly only: readonly string[];
  readonly skip: readonly string[];
  readonly allow: readonly string[];
  /** The findings in the report that the option `replay` names. */
  readonly replay: readonly ReplayedFinding[];
  /** The contents of the file that the option `reference` names. */
  readonly recording?: RecordingFile;
  readonly tolerance?: number;
  readonly batch: boolean;
  readonly timeout?: number;
  readonly startupTimeout: number;
  readonly onProgress: (step: string) => void;
  readonly caller: Caller;
}

const MAX_SECONDS = 86_400;
const MAX_TOLERANCE_MS = 1000;
const STRING_OR_LIST = v.union([v.string(), v.array(v.string())]);
const NAME_LIST = v.message(STRING_OR_LIST, "a text or an array of texts");
const SECONDS = v.message(
  v.pipe(v.number(), v.gtValue(0), v.maxValue(MAX_SECONDS)),
  `a number of seconds above 0, up to ${MAX_SECONDS}`,
);
const TOLERANCE = v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_TOLERANCE_MS));
const SEED = v.union([v.literal("random"), v.pipe(v.number(), v.safeInteger())]);
const RUNS = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_RUNS));

const SCHEMAS: Record<keyof CheckPortOptions, v.GenericSchema> = {
  require: v.picklist(REQUIREMENTS, "exact, close or equivalent"),
  depth: v.picklist(DEPTH_NAMES, "quick, normal or deep"),
  seed: v.message(SEED, `a whole number within ±${Number.MAX_SAFE_INTEGER}, or "random"`),
  runs: v.message(RUNS, `a whole number from 1 to ${MAX_RUNS}`),
  only: NAME_LIST,
  skip: NAME_LIST,
  allow: NAME_LIST,
  replay: v.string("a string"),
  reference: v.string("a string"),
  tolerance: v.message(TOLERANCE, `a number of milliseconds from 0 to ${MAX_TOLERANCE_MS}`),
  batch: v.boolean("a boolean"),
  timeout: SECONDS,
  startupTimeout: SECONDS,
  onProgress: v.function("a function"),
  report: v.message(STRING_OR_LIST, "a path or an array of paths"),
};
export const OPTION_NAMES = Object.keys(SCHEMAS);

function splitWords(given: CheckPortOptions["only"] = []): string[] {
  return [given].flat().flatMap((list) => list.trim().split(/\s*,\s*|\s+/));
}

function readAllowedCauses(given: CheckPortOptions["allow"]): string[] {
  const causes = [...new Set(splitWords(given))];
  const other = causes.find((cause) => !Object.hasOwn(ALLOWABLE_CAUSES, cause));
  if (other === undefined) return causes;
  throw new UsageError(
    `allow "${other}" is not a cause that can be allowed. These are: ${Object.keys(ALLOWABLE_CAUSES).join(", ")}.`,
  );
}

/** Reads the recording that `reference` names, if it is given. Throws if another option cannot go with it. */
function recordingFor(given: CheckPortOptions, caller: Caller): Settings["recording"] {
  const { reference: file, depth } = given;
  const option = optionFor(caller, "reference");
  if (file === undefined && given.tolerance !== undefined) {
    throw new UsageError(`${optionFor(caller, "tolerance")} needs ${option}. To use it, record your Go first.`);
  }
  if (file === undefined) return undefined;
  const other = (["replay", "seed", "runs"] as const).find((name) => given[name] !== undefined);
  const clash =
    given.require === "equivalent" ? optionFor(caller, "require", "equivalent") : other && optionFor(caller, other);
  if (clash) {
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
export function readOptions(given: CheckPortOptions, caller: Caller = "library"): Settings {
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
    only: splitWords(given.only),
    skip: splitWords(given.skip),
    allow: readAllowedCauses(given.allow),
    replay: given.replay === undefined ? [] : readReplay(given.replay),
    recording,
    tolerance: given.tolerance,
    batch: given.batch ?? false,
    timeout: given.timeout,
    startupTimeout: given.startupTimeout ?? DEFAULTS.startupTimeout,
    onProgress: given.onProgress ?? (() => {}),
    caller,
  };
}
