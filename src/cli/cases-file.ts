// Reads the file of `record --cases`. It has one request of the protocol a line, as a person types or pastes it.
import { statSync } from "node:fs";
import type { FieldValues } from "../check/plan/recording.ts";
import { readText } from "../check/plan/stored.ts";
import type { ByName } from "../port/named.ts";
import { type Request, type SimulateRequest, sizeOf } from "../port/request.ts";
import { excerpt, oneLine } from "../port/text.ts";
import type { OwnCase } from "../record/own-cases.ts";
import { firstValues } from "../record/values.ts";
import { UsageError } from "../usage-error.ts";
import { parseField } from "./field.ts";
import { extractRequests, RUN_FORMAT } from "./pasted-request.ts";
import * as value from "./values.ts";

/** The most cases, the most messages or samples in one case, and the most bytes in the file. */
const LIMITS = { cases: 1000, size: 1_000_000, bytes: 10_000_000 };
const parseInt32 = value.integerIn(-(2 ** 31), 2 ** 31 - 1);

function parseNumber(word: string): number {
  const number = /^[+-]?[\d.]+(e[+-]?\d+)?$/.test(value.normalize(word)) ? Number(value.normalize(word)) : Number.NaN;
  if (Number.isFinite(number)) return number;
  return value.reject(`"${excerpt(word)}" is not a plain number. Write 0.05 or 83, with no unit and no comma.`);
}

/** A sample may also be NaN or infinite, since a simulator may mark a dropped message so. */
function parseSample(word: string): number {
  if (/^nan$/i.test(word)) return Number.NaN;
  return /^[+-]?inf(inity)?$/i.test(word) ? Number(word.replace(/inf.*/i, "Infinity")) : parseNumber(word);
}

/** Each text is `name=value`, and is read as --field reads it. */
function parseFields(texts: readonly string[]): ByName {
  const fields = texts.reduce((earlier: FieldValues, text) => parseField(text, earlier), {});
  const repeated = Object.keys(fields).find((name) => fields[name].length > 1);
  if (repeated) value.reject(`The field ${repeated} has more than one value. Write a line for each.`);
  return firstValues(fields);
}

function parseRun(words: readonly string[], further: ByName): SimulateRequest {
  if (words.length !== 8) value.reject(`It has ${words.length} numbers, and needs the 8 of \`${RUN_FORMAT}\`.`);
  const [seed, loss, rtt, jitter, factor, count, interval, streams] = words;
  const [lossRate, rttMs, jitterMs, rtoFactor, intervalMs] = [loss, rtt, jitter, factor, interval].map(parseNumber);
  const integers = { seed: value.seed(seed), count: parseInt32(count), streams: parseInt32(streams) };
  return { name: "simulate", lossRate, rttMs, jitterMs, rtoFactor, intervalMs, ...integers, further };
}

function parseCase(line: string): Request {
  const [head, ...fields] = line.split(/\s+(?=[a-z]\w*\s*=)/i);
  const [first, ...words] = head.trim().split(/\s+/);
  const name = first.toLowerCase();
  if (name === "simulate") return parseRun(words, parseFields(fields));
  if (fields.length > 0) value.reject("Only simulate takes fields.");
  if (name === "mean" || name === "summarize") return { name, p: 50, samples: words.map(parseSample) };
  if (name !== "percentile" || words.length === 0)
    value.reject("Write it as `percentile P X...`, `mean X...` or `summarize X...`.");
  return { name: "percentile", p: parseNumber(words[0]), samples: words.slice(1).map(parseSample) };
}

/** Throws a `UsageError` that has the number of the first line that cannot be read. */
export function readCasesFile(path: string): OwnCase[] {
  let place = oneLine(path);
  try {
    if (statSync(path).size > LIMITS.bytes) value.reject("The file of cases may have up to 10 MB.");
    const cases: OwnCase[] = [];
    const lines = readText(path).split(/\r\n?|\n/);
    for (const [i, text] of lines.entries()) {
      const line = text.trim();
      if (line === "" || line.startsWith("#")) continue;
      place = `${oneLine(path)}, line ${i + 1}`;
      for (const request of extractRequests(line).map(parseCase)) {
        if (sizeOf(request) > LIMITS.size) value.reject("A case may have up to 1,000,000 messages or samples.");
        if (cases.length === LIMITS.cases) value.reject("There may be up to 1,000 cases.");
        cases.push({ request, prefix: place });
      }
    }
    return cases;
  } catch (error) {
    throw new UsageError(`${place}: ${(error as Error).message}`);
  }
}
