// A recording: the answers of a team's own reference, as a file. docs/fixtures.md describes the format.
import { isName, type Named } from "../../port/named.ts";
import { formatRequest, type Request, resultLength } from "../../port/request.ts";
import { comparesNothing, type Depth, jsonNumber } from "../report.ts";
import { DEPTH_NAMES } from "./depth.ts";
import { readJson } from "./stored-json.ts";
import { readRequest } from "./stored-request.ts";

/** What is kept of a long run, beside a few of its delays. */
export interface Abstract {
  /** How many delays it has, and which of them are kept. */
  readonly length: number;
  readonly indices: readonly number[];
  readonly sha256: string;
  /** Of the delays that are finite. */
  readonly sum: number;
}

/** One answer of the reference. */
export interface Recorded {
  readonly answer: readonly number[];
  readonly long?: Abstract;
  /** The further numbers of a summary. */
  readonly named?: Named;
  /** Set where the reference itself changed its caller's samples. */
  readonly changesSamples?: boolean;
}

export interface RecordedCase extends Recorded {
  readonly check: string;
  readonly request: Request;
}

export interface Recording {
  readonly depth: Depth;
  /** The values that each further field was given. */
  readonly fields: Readonly<Record<string, readonly number[]>>;
  /** How many requests the reference answered with `error`. They have no case. */
  readonly refused: number;
  readonly cases: readonly RecordedCase[];
}

const SCHEMA = 1;
const KIND = "holcheck recording";

/** One case a line, so that a change to the reference shows in a diff as the cases that it touches. */
export function formatRecording({ depth, fields, refused, cases }: Recording): string {
  const numbers = new Map<string, number>();
  const lines = cases.map(({ check, request, answer, long, named, changesSamples }) => {
    numbers.set(check, (numbers.get(check) ?? 0) + 1);
    const stored = { name: `${check} ${numbers.get(check)}`, request: formatRequest(request), answer };
    const text = (_: string, value: unknown): unknown => (typeof value === "number" ? jsonNumber(value) : value);
    return JSON.stringify({ ...stored, ...long, named, changesSamples }, text);
  });
  const source = JSON.stringify({ depth, fields, refused, cases: cases.length });
  return `{"schema":${SCHEMA},"kind":"${KIND}","source":${source},"cases":[\n${lines.join(",\n")}\n]}\n`;
}

type Stored = Record<string, unknown>;

function demand(condition: boolean, complaint: string): asserts condition {
  if (!condition) throw new RangeError(complaint);
}

function readNumber(value: unknown): number {
  const isNumber = typeof value === "number" || value === "NaN" || value === "Infinity" || value === "-Infinity";
  demand(isNumber, "it has an answer that is not a number");
  return Number(value);
}

function readNamed(stored: unknown): Named {
  const entries = Object.entries(Object(stored));
  demand(
    entries.every(([name]) => isName(name)),
    "it has a named number whose name is not a plain word",
  );
  return Object.fromEntries(entries.map(([name, value]) => [name, readNumber(value)]));
}

function readAbstract({ length, indices, sha256, sum }: Stored, kept: number): Abstract {
  const isIndex = (index: unknown): boolean =>
    Number.isInteger(index) && Number(index) >= 0 && Number(index) < Number(length);
  const hasIndices = Array.isArray(indices) && indices.length === kept && indices.every(isIndex);
  demand(hasIndices && Number.isInteger(length) && typeof sha256 === "string", "it has a long run that is not whole");
  return { length: Number(length), indices, sha256, sum: readNumber(sum) };
}

function readCase(stored: Stored): RecordedCase {
  const [check] = String(stored.name).split(" ");
  const parsed = readRequest(stored.request);
  demand(Array.isArray(stored.answer), "it has no answer");
  demand(parsed.name !== "random" && !comparesNothing(check), "it is not one that `record` writes");
  const answer = stored.answer.map(readNumber);
  if (parsed.name === "simulate") {
    const long = "length" in stored ? readAbstract(stored, answer.length) : undefined;
    return { check, request: { further: {}, ...parsed }, answer, long };
  }
  demand(answer.length === resultLength(parsed), "its answer has the wrong length");
  return {
    check,
    request: parsed,
    answer,
    named: readNamed(stored.named),
    changesSamples: stored.changesSamples === true,
  };
}

function toRecording(file: Stored): Recording {
  demand(file.kind === KIND, "it is not a file that `holcheck record` wrote");
  demand(file.schema === SCHEMA, `its schema is not ${SCHEMA}, so it needs a later holcheck`);
  const { depth, fields = {}, refused, cases: total } = Object(file.source);
  demand(DEPTH_NAMES.includes(depth) && Number.isInteger(refused) && Array.isArray(file.cases), "its head is damaged");
  demand(file.cases.length === total, `it has ${file.cases.length} cases, and was recorded with ${Number(total)}`);
  const cases = file.cases.map((stored, i) => {
    try {
      return readCase(Object(stored));
    } catch (error) {
      throw new RangeError(`case ${i + 1} is damaged: ${(error as Error).message}`);
    }
  });
  return { depth, fields, refused, cases };
}

/** Throws a `RangeError` for a file that is not a whole recording. */
export function readRecording(path: string): Recording {
  try {
    return toRecording(Object(readJson(path)));
  } catch (error) {
    const why = error instanceof SyntaxError ? "it is cut short, or is not JSON" : (error as Error).message;
    throw new RangeError(`${path} cannot be the reference: ${why}.`);
  }
}

/** Values of the further fields that the reference accepts, for a run that the recording does not have. */
export function acceptedFields({ cases }: Recording): Named | undefined {
  return cases.flatMap(({ request }) => ("further" in request ? [request.further] : []))[0];
}
