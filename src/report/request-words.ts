// Describes a request in words, such as "seed 2, 50% loss, RTT 2 ms". Numbers keep all their digits, so that a reader
// can reproduce the request. cli/pasted-request.ts reads these words back.
import { formatValue } from "../port/named.ts";
import { parseRequest, type SamplesRequest, type SimulateRequest } from "../port/request.ts";

const MAX_SAMPLES_SHOWN = 12;

export function pluralize(n: number, noun: string): string {
  return `${n.toLocaleString("en-US")} ${noun}${n === 1 ? "" : "s"}`;
}

function describeLoss(lossRate: number): string {
  if (lossRate === 0) return "no loss";
  const isRound = lossRate >= 1e-4 && Number(lossRate.toPrecision(8)) === lossRate;
  return isRound ? `${Number((100 * lossRate).toPrecision(8))}% loss` : `loss rate ${lossRate}`;
}

function describeRun(run: SimulateRequest): string {
  const { seed, lossRate, rttMs, jitterMs, rtoFactor, intervalMs, streams, further = {} } = run;
  return [
    `seed ${seed}`,
    describeLoss(lossRate),
    `RTT ${rttMs} ms`,
    jitterMs === 0 ? "no jitter" : `jitter ${jitterMs} ms`,
    `RTO factor ${rtoFactor}`,
    `${pluralize(run.count, "message")} ${intervalMs} ms apart`,
    pluralize(streams, "stream"),
    ...Object.entries(further).map(([name, value]) => `${name} ${formatValue(value)}`),
  ].join(", ");
}

function describeSamples({ samples }: SamplesRequest): string {
  if (samples.length === 0) return "no samples";
  if (samples.length <= MAX_SAMPLES_SHOWN) return `the sample${samples.length === 1 ? "" : "s"} ${samples.join(", ")}`;
  return `${pluralize(samples.length, "sample")}: ${samples.slice(0, 4).join(", ")}, ..., ${samples.slice(-2).join(", ")}`;
}

export function requestInWords(line: string): string {
  const request = parseRequest(line);
  if (request.name === "simulate") return describeRun(request);
  if (request.name === "random") {
    return `the first ${request.count === 1 ? "draw" : pluralize(request.count, "draw")} of seed ${request.seed}`;
  }
  if (!("samples" in request)) return "the further fields";
  const what = { percentile: `P${request.p}`, mean: "the mean", summarize: "the summary" }[request.name];
  return `${what} of ${describeSamples(request)}`;
}
