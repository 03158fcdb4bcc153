// The holcheck protocol: one request a line in, one answer a line out.
// Each statistic is followed by its samples as they stand after the call, which shows whether it changed them.
import { createInterface } from "node:readline";
import * as model from "./model.mjs";

const { simulate, percentile, mean, summarize, draws } = model;

function answer(name, fields) {
  const numbers = fields.map(Number);
  switch (name) {
    case "simulate": {
      const [, lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs, streams] = numbers;
      return simulate({ seed: BigInt(fields[0]), lossRate, rttMs, jitterMs, rtoFactor, count, intervalMs }, streams);
    }
    case "percentile": {
      const [p, ...samples] = numbers;
      return [percentile(samples, p)].concat(samples);
    }
    case "mean":
      return [mean(numbers)].concat(numbers);
    case "summarize": {
      const summary = summarize(numbers);
      return [summary.p50, summary.p99, summary.max, summary.mean].concat(numbers);
    }
    case "random": // Answered only if the model has `draws`.
      return draws && Array.from({ length: numbers[1] }, draws(BigInt(fields[0])));
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...fields] = line.trim().split(/\s+/);
  const values = answer(name, fields);
  console.log(values ? `ok ${values.join(" ")}` : "unsupported");
}
