// The holcheck protocol: one request a line in, one answer a line out.
// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
import { createInterface } from "node:readline";
import * as model from "./model.mjs";

const { simulate, percentile, mean, summarize, draws } = model;

// A model with further fields lists them, each with its default: export const fields = { maxBackoff: 0 };
const named = (numbers) => Object.entries(numbers).map(([name, value]) => `${name}=${Number(value)}`);
const fold = (name) => name.toLowerCase().replaceAll("_", "");

function further(words) {
  const config = { ...model.fields };
  for (const [name, value] of words.map((word) => word.split("="))) {
    config[Object.keys(config).find((key) => fold(key) === fold(name)) ?? name] = Number(value);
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

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...fields] = line.trim().split(/\s+/);
  const values = answer(name, fields);
  console.log(values ? `ok ${values.join(" ")}` : "unsupported");
}
