// The holcheck protocol: one request a line in, one answer a line out.
// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
import { createInterface } from "node:readline";
import * as model from "./model.mjs";

const { simulate, percentile, mean, summarize, draws } = model;

const fold = (name) => name.toLowerCase().replaceAll("_", "");
const named = (values) => Object.entries(values).map(([name, value]) => `${name}=${asWord(value)}`);

// JSON with no spaces. A boolean is 0 or 1, and a number may also be NaN or infinite.
function asWord(value) {
  if (["number", "bigint", "boolean"].includes(typeof value)) return String(Number(value));
  if (typeof value !== "object" || value === null) return JSON.stringify(value)?.replaceAll(" ", "\\u0020") ?? "null";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Array.from(value, asWord)}]`;
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return `{${entries.map(([key, item]) => `${asWord(String(key))}:${asWord(item)}`)}}`;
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
      return [p50, p99, max, mean].concat(named(others), numbers);
    }
    case "fields":
      return model.fields && named(model.fields);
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
