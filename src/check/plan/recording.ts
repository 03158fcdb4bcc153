// A recording: the answers of a team's own reference, as a file. docs/changed-go.md describes the format.
import { statSync } from "node:fs";
import * as v from "valibot";
import { simulate } from "../../model/simulate.ts";
import { isJson, isName, isObject, type Json, jsonNumberReplacer, type Named } from "../../port/named.ts";
import { formatRequest, type Request, resultLength, type SimulateRequest } from "../../port/request.ts";
import type { Depth } from "../report.ts";
import { DEPTH_NAMES } from "./depth.ts";
import { readStored, readText, STORED_REQUEST } from "./stored.ts";

/** What stands for the delays of a long run, of which `answer` keeps only a few. */
export interface LongRun {
  /** How many delays it has, and which of them are kept. */
  readonly length: number;
  readonly indices: readonly number[];
  readonly sha256: string;
  /** A weighted sum for each stretch of the run. See judge/stretches.ts. */
  readonly sums?: readonly number[];
  /** Schemas 1 and 2 have this in place of `sums`: the plain sum of the delays that are finite. */
  readonly sum?: number;
}

/** One answer of the reference. */
export interface Recorded {
  readonly answer: readonly number[];
  readonly long?: LongRun;
  /** The further results of a summary. */
  readonly named?: Named;
  /** Set where the reference itself changed its caller's samples. */
  readonly changesSamples?: boolean;
  /** Set where the reference answered `error`. */
  readonly refused?: boolean;
}

export interface Question {
  readonly check: string;
  readonly request: Request;
  /** Set where the request's samples are the delays of this run of the book's simulator. Only the run is stored. */
  readonly samplesFrom?: SimulateRequest;
}

export interface RecordedCase extends Question, Recorded {}

/** The values that each further field is given. */
export type FieldValues = Named<readonly Json[]>;

export interface Recording {
  readonly depth: Depth;
  readonly fields: FieldValues;
  /** The values that the reference must refuse. */
  readonly invalid: FieldValues;
  /** Schema 1 has no case for a request that the reference refused. This is how many there were. */
  readonly omitted?: number;
  readonly cases: readonly RecordedCase[];
}

export type RecordingFile = Recording & { readonly file: string };

const SCHEMA = 3;
const KIND = "holcheck recording";

/** One case a line, so that a change to the reference shows in a diff as the cases that it touches. */
export function formatRecording({ depth, fields, invalid, cases }: Recording): string {
  const numbers = new Map<string, number>();
  const lines = cases.map(({ check, request, samplesFrom, answer, long, named, changesSamples, refused }) => {
    numbers.set(check, (numbers.get(check) ?? 0) + 1);
    const question = {
      name: `${check} ${numbers.get(check)}`,
      request: formatRequest({ ...request, ...(samplesFrom && { samples: [] }) }),
      samplesFrom: samplesFrom && formatRequest(samplesFrom),
    };
    return JSON.stringify({ ...question, answer, ...long, named, changesSamples, refused }, jsonNumberReplacer);
  });
  const source = JSON.stringify({ depth, fields, invalid, cases: cases.length });
  return `{"schema":${SCHEMA},"kind":"${KIND}","source":${source},"cases":[\n${lines.join(",\n")}\n]}\n`;
}

const NUMBER = v.pipe(
  v.union([v.number(), v.picklist(["NaN", "Infinity", "-Infinity"])], "this is not a number"),
  v.transform(Number),
);
const COUNT = v.pipe(v.number(), v.integer(), v.minValue(0));
const NAME = v.pipe(v.string(), v.check(isName, "this name is not a plain word"));
const VALUE = v.custom<Json>(isJson);
const RUN = v.pipe(
  STORED_REQUEST,
  v.guard((request) => request.name === "simulate", "this is not a run"),
);

/** valibot's own `record` leaves out the keys `constructor` and `prototype`, which are fair names here. */
function namedOf<T>(value: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, Named<T>> {
  return v.pipe(
    v.custom<Named>(isObject),
    v.transform((named): unknown[] => Object.entries(named)),
    v.array(v.tuple([NAME, value])),
    v.transform((entries) => Object.fromEntries(entries)),
  );
}

const FIELD_VALUES = namedOf(v.pipe(v.array(VALUE), v.nonEmpty()));

const CASE = v.pipe(
  v.object({
    name: v.string(),
    request: STORED_REQUEST,
    samplesFrom: v.optional(RUN),
    answer: v.array(NUMBER),
    length: v.optional(COUNT),
    indices: v.optional(v.array(COUNT)),
    sha256: v.optional(v.string()),
    sums: v.optional(v.pipe(v.array(NUMBER), v.length(16))),
    sum: v.optional(NUMBER),
    named: v.optional(namedOf(VALUE)),
    changesSamples: v.optional(v.boolean()),
    refused: v.optional(v.boolean()),
  }),
  v.transform(({ name, length, indices, sha256, sums, sum, ...rest }): RecordedCase => {
    const long = length === undefined ? undefined : ({ length, indices, sha256, sums, sum } as LongRun);
    return { ...rest, check: name.split(" ")[0], long };
  }),
  v.check(({ request }) => request.name !== "random", "`record` writes no such case"),
  v.check(hasWholeAnswer, "its answer is not whole"),
);

function hasWholeAnswer({ request, answer, long, refused }: RecordedCase): boolean {
  if (!long) return refused || request.name === "simulate" || answer.length === resultLength(request);
  const { length, indices, sha256, sums, sum } = long;
  const hasEveryKey = ![indices, sha256, sums ?? sum].includes(undefined);
  return hasEveryKey && indices.length === answer.length && indices.every((index) => index < length);
}

/** No key has changed its meaning from one schema to the next, so this reads them all. */
const FILE = v.pipe(
  v.any(),
  v.check((file) => file?.kind === KIND, "it is not a file that `holcheck record` wrote"),
  v.check(({ schema }) => [1, 2, SCHEMA].includes(schema), "its schema is unknown, so it needs a later holcheck"),
  v.object({
    source: v.object({
      depth: v.picklist(DEPTH_NAMES),
      fields: FIELD_VALUES,
      invalid: v.optional(FIELD_VALUES, {}),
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
  const completed = ({ request, samplesFrom }: RecordedCase): Request => {
    if (request.name === "simulate") return { further: {}, ...request };
    if (!samplesFrom) return request;
    const line = formatRequest(samplesFrom);
    if (!lists.has(line)) lists.set(line, Array.from(simulate(samplesFrom, samplesFrom.streams)));
    return { ...request, samples: lists.get(line) } as Request;
  };
  const { depth, fields, invalid, refused: omitted } = source;
  return { depth, fields, invalid, omitted, cases: cases.map((one) => ({ ...one, request: completed(one) })) };
}

/** Whether a file is a recording, even one that is cut short or has the marks of a merge in it. */
export function holdsRecording(path: string): boolean {
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  return isFile && new RegExp(`"kind":\\s*"${KIND}"`).test(readText(path));
}
