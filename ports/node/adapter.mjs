// The holcheck protocol: one request a line in, one answer a line out.
// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
import { createInterface } from "node:readline";
import * as model from "./model.mjs";

const { simulate, percentile, mean, summarize, draws } = model;

const fold = (name) => name.toLowerCase().replaceAll("_", "");
const named = (values, asText) => Object.entries(values).map(([name, value]) => `${name}=${asText(value)}`);
const asJson = (value) => JSON.stringify(typeof value === "boolean" ? Number(value) : value) ?? "null";

// A model with further fields lists them, each with its default: export const fields = { maxBackoff: 0 };
function further(words) {
  const config = { ...model.fields };
  for (const [name, text] of words.map((word) => word.split(/=(.*)/))) {
    config[Object.keys(config).find((key) => fold(key) === fold(name)) ?? name] = JSON.parse(text);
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
      return [p50, p99, max, mean].concat(named(others, Number), numbers);
    }
    case "fields":
      return model.fields && named(model.fields, (value) => asJson(value).replaceAll(" ", "\\u0020"));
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
