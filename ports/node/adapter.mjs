// The holcheck protocol: one request a line in, one answer a line out.
// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
import { createInterface } from "node:readline";
import * as model from "./model.mjs";

const { simulate, percentile, mean, summarize, draws } = model;

const fold = (name) => name.toLowerCase().replaceAll("_", "");
const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

// Writes JSON as one word. A boolean is 0 or 1, and a number may also be NaN or infinite. In a string, all but printable
// ASCII is escaped, since Unicode has many spaces. It throws for a value whose contents it cannot see, such as a Set.
function writeJson(value) {
  if (value === null || value === undefined) return "null";
  if (["number", "bigint", "boolean"].includes(typeof value)) return String(Number(value));
  if (typeof value === "string") return JSON.stringify(value).replace(/[^!-~]/g, escapeUnit);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, writeJson)}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  const mayBeEmpty = value instanceof Map || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (entries.length === 0 && !mayBeEmpty) throw new TypeError(`it holds a ${value.constructor?.name}`);
  return `{${entries.map(([key, item]) => `${writeJson(String(key))}:${writeJson(item)}`)}}`;
}

function writeResult([name, value]) {
  try {
    return `${name}=${writeJson(value)}`;
  } catch (error) {
    throw new TypeError(`The result ${name} cannot be written (${error.message}); use arrays and plain objects.`);
  }
}

// A default that JSON cannot hold, such as a callback, is listed as null.
function writeField([name, value]) {
  try {
    return `${name}=${writeJson(value)}`;
  } catch {
    return `${name}=null`;
  }
}

// A model with further fields lists them, each with its default: export const fields = { maxBackoff: 0 };
function further(words) {
  const config = { ...model.fields };
  for (const [name, text] of words.map((word) => word.split(/=(.*)/))) {
    const key = Object.keys(config).find((one) => fold(one) === fold(name)) ?? name;
    config[key] = JSON.parse(text);
  }
  return config;
}

function answer(name, fields) {
  const numbers = fields.map(Number);
  switch (name) {
    case "simulate": {
      const [, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams] = numbers;
      const config = { seed: BigInt(fields[0]), lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs };
      return simulate({ ...config, ...further(fields.slice(8)) }, streams);
    }
    case "percentile": {
      const [p, ...samples] = numbers;
      return [percentile(samples, p)].concat(samples);
    }
    case "mean":
      return [mean(numbers)].concat(numbers);
    case "summarize": {
      const { p50, p99, max, mean, ...others } = summarize(numbers);
      return [p50, p99, max, mean].concat(Object.entries(others).map(writeResult), numbers);
    }
    case "fields":
      return model.fields && Object.entries(model.fields).map(writeField);
    case "random": // Answered only if the model has `draws`.
      return draws && Array.from({ length: numbers[1] }, draws(BigInt(fields[0])));
  }
}

// An exception refuses the request.
function reply(line) {
  const [name, ...fields] = line.trim().split(/\s+/);
  try {
    const values = answer(name, fields);
    return values ? `ok ${values.join(" ")}` : "unsupported";
  } catch (error) {
    return `error ${String(error?.stack ?? error).replace(/\s+/g, " ")}`;
  }
}

for await (const line of createInterface({ input: process.stdin })) console.log(reply(line));
