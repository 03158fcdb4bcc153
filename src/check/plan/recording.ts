// Reads and writes a recording: the file in which `holcheck record` stores the answers of the user's modified
// simulator. docs/recordings.md describes the format.
import { statSync } from "node:fs";
import * as v from "valibot";
import { simulate } from "../../model/simulate.ts";
import { type ByName, formatNamed, isJson, isName, isObject, type Json, jsonNumberReplacer } from "../../port/named.ts";
import { formatRequest, type Request, resultLength, type SimulateRequest } from "../../port/request.ts";
import type { Depth } from "../report.ts";
import { DEPTH_NAMES } from "./depth.ts";
import { BOOK_REQUEST, RECORDING_REQUEST, readStored, readText } from "./stored.ts";

/** How many stretches a long run is cut into. The recording has a weighted sum of each; see judge/stretches.ts. */
export const STRETCH_COUNT = 16;

/** What a recording stores of a long run, in addition to the few delays in `answer`. */
export interface LongRun {
  /** How many delays the run has. */
  readonly length: number;
  /** The index in the run of each delay in `answer`. */
  readonly indices: readonly number[];
  readonly sha256: string;
  readonly sums?: readonly number[];
  /** Schemas 1 and 2 have this in place of `sums`: the unweighted sum of the finite delays. */
  readonly sum?: number;
}

/** One answer of the recorded program. */
export interface Recorded {
  readonly answer: readonly number[];
  readonly long?: LongRun;
  /** The extra values that the program has in its summary, beyond the book's four. */
  readonly named?: ByName;
  /** A huge finite number, among the delays or the samples, that is a sentinel for a dropped message. */
  readonly marker?: number;
  /** True if the program changed the samples that it was given. */
  readonly changesSamples?: boolean;
  /** True if the program answered `error`. */
  readonly refused?: boolean;
}

/** A request to record, and the id of the check that will send it. */
export interface ToRecord {
  readonly check: string;
  readonly request: Request;
  /** If set, the request's samples are the delays of this run of the book's simulator. The file stores only the run. */
  readonly samplesFrom?: SimulateRequest;
}

export interface RecordedCase extends ToRecord, Recorded {}

/** For each extra config field (one that the book's simulator lacks): the values to try. */
export type FieldValues = ByName<readonly Json[]>;

/**
 * The loss rate at and above which runs are left out, because the recorded program hung, crashed or gave a runaway
 * delay there. It applies to runs whose extra config fields have the values in `further`.
 */
export interface LossLimit {
  readonly lossRate: number;
  readonly further: ByName;
}

export interface Recording {
  readonly depth: Depth;
  readonly fields: FieldValues;
  /** The values that the program must refuse. */
  readonly invalid: FieldValues;
  /** The user's cases, from --cases. Unlike their copies in `cases`, they have only the fields that the user gave. */
  readonly ownCases: readonly Request[];
  /** The values of --seed and --runs that it was recorded with. Missing before schema 4. */
  readonly seed?: number;
  readonly runs?: number;
  /** The runs beyond these limits were left out. */
  readonly lossLimits: readonly LossLimit[];
  /** Schema 1 has no case for a request that the program refused. This is how many such requests there were. */
  readonly omitted?: number;
  readonly cases: readonly RecordedCase[];
}

export type RecordingFile = Recording & { readonly file: string };

const SCHEMA = 4;
const KIND = "holcheck recording";

/** Returns, for example, "about 0.6 or more with `maxBackoff=0`; about 0.998 or more with `maxBackoff=64`". */
export function describeLossLimits(limits: readonly LossLimit[]): string {
  const describe = ({ lossRate, further }: LossLimit): string => {
    const values = formatNamed(further).join(" ");
    return `about ${Number(lossRate.toPrecision(4))} or more${values && ` with \`${values}\``}`;
  };
  return limits.map(describe).join("; ");
}

/** Yields the lines of the file, each with its newline. Each case is one line. */
export function* formatRecording({ cases, ownCases, ...source }: Recording): Generator<string> {
  const header = JSON.stringify({ ...source, ownCases: ownCases.map(formatRequest), cases: cases.length });
  yield `{"schema":${SCHEMA},"kind":"${KIND}","source":${header},"cases":[\n`;
  const counts = new Map<string, number>();
  for (const [i, { check, request, samplesFrom, ...recorded }] of cases.entries()) {
    counts.set(check, (counts.get(check) ?? 0) + 1);
    const question = {
      name: `${check} ${counts.get(check)}`,
      request: formatRequest({ ...request, ...(samplesFrom && { samples: [] }) }),
      samplesFrom: samplesFrom && formatRequest(samplesFrom),
      anyDepth: request.anyDepth,
    };
    const { answer, long, named, marker, changesSamples, refused } = recorded;
    const line = { ...question, answer, ...long, named, marker, changesSamples, refused };
    yield `${JSON.stringify(line, jsonNumberReplacer)}${i < cases.length - 1 ? "," : ""}\n`;
  }
  yield "]}\n";
}

const NUMBER = v.pipe(
  v.union([v.number(), v.picklist(["NaN", "Infinity", "-Infinity"])], "this is not a number"),
  v.transform(Number),
);
const COUNT = v.pipe(v.number(), v.integer(), v.minValue(0));
const NAME = v.pipe(v.string(), v.check(isName, "this name is not a plain word"));
const VALUE = v.custom<Json>(isJson);
const RUN = v.pipe(
  BOOK_REQUEST,
  v.guard((request) => request.name === "simulate", "this is not a run"),
);

/** Like valibot's `record`, which cannot be used since it drops the valid field names `constructor` and `prototype`. */
function namedOf<T>(value: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, ByName<T>> {
  return v.pipe(
    v.custom<ByName>(isObject),
    v.transform((named): unknown[] => Object.entries(named)),
    v.array(v.tuple([NAME, value])),
    v.transform((entries) => Object.fromEntries(entries)),
  );
}

const FIELD_VALUES = namedOf(v.pipe(v.array(VALUE), v.nonEmpty()));

const CASE = v.pipe(
  v.object({
    name: v.string(),
    request: RECORDING_REQUEST,
    anyDepth: v.optional(v.boolean()),
    samplesFrom: v.optional(RUN),
    answer: v.array(NUMBER),
    length: v.optional(COUNT),
    indices: v.optional(v.array(COUNT)),
    sha256: v.optional(v.string()),
    sums: v.optional(v.pipe(v.array(NUMBER), v.length(STRETCH_COUNT))),
    sum: v.optional(NUMBER),
    named: v.optional(namedOf(VALUE)),
    marker: v.optional(v.number()),
    changesSamples: v.optional(v.boolean()),
    refused: v.optional(v.boolean()),
  }),
  v.transform(({ name, request, anyDepth, length, indices, sha256, sums, sum, ...rest }): RecordedCase => {
    const long = length === undefined ? undefined : ({ length, indices, sha256, sums, sum } as LongRun);
    return { ...rest, check: name.split(" ")[0], request: anyDepth ? { ...request, anyDepth } : request, long };
  }),
  v.check(({ request }) => request.name !== "random", "`record` writes no such case"),
  v.check(hasCompleteAnswer, "its answer is not whole"),
);

function hasCompleteAnswer({ request, answer, long, refused }: RecordedCase): boolean {
  if (!long) return refused || request.name === "simulate" || answer.length === resultLength(request);
  const { length, indices, sha256, sums, sum } = long;
  const hasEveryKey = ![indices, sha256, sums ?? sum].includes(undefined);
  return hasEveryKey && indices.length === answer.length && indices.every((index) => index < length);
}

/** Reads schemas 1 to 4. Each has only added keys to the one before. */
const FILE = v.pipe(
  v.any(),
  v.check((file) => file?.kind === KIND, "it is not a file that `holcheck record` wrote"),
  v.check(({ schema }) => [1, 2, 3, SCHEMA].includes(schema), "its schema is unknown, so it needs a later holcheck"),
  v.object({
    source: v.object({
      depth: v.picklist(DEPTH_NAMES),
      fields: FIELD_VALUES,
      invalid: v.optional(FIELD_VALUES, {}),
      ownCases: v.optional(v.array(RECORDING_REQUEST), []),
      seed: v.optional(v.number()),
      runs: v.optional(COUNT),
      lossLimits: v.optional(v.array(v.object({ lossRate: v.number(), further: namedOf(VALUE) })), []),
      refused: v.optional(COUNT),
      cases: COUNT,
    }),
    cases: v.array(CASE),
  }),
  v.check(
    ({ source, cases }) => source.cases === cases.length,
    ({ input: { source, cases } }) => `it has ${cases.length} cases, and was recorded with ${source.cases}`,
  ),
);

/** Throws a `UsageError` for a file that is not a whole recording. */
export function readRecording(path: string, complaint = "cannot be the reference"): Recording {
  const { source, cases } = readStored(path, FILE, complaint);
  // Several cases use each list of samples, and share one copy of it.
  const lists = new Map<string, number[]>();
  const completeRequest = ({ request, samplesFrom }: RecordedCase): Request => {
    if (request.name === "simulate") return { further: {}, ...request };
    if (!samplesFrom) return request;
    const line = formatRequest(samplesFrom);
    if (!lists.has(line)) lists.set(line, Array.from(simulate(samplesFrom, samplesFrom.streams)));
    return { ...request, samples: lists.get(line) } as Request;
  };
  const { refused: omitted, ...header } = source;
  return { ...header, omitted, cases: cases.map((one) => ({ ...one, request: completeRequest(one) })) };
}

/** Whether a file is a recording, even a truncated one or one with a merge conflict. */
export function holdsRecording(path: string): boolean {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && new RegExp(`"kind":\\s*"${KIND}"`).test(readText(path));
}
