// Words for a fault that has no name. A description is a guess with a number fitted to the witness, and is given only
// once it is proved. Without one, the finding says no more than the answer shows.
import { streamsOf } from "../../laws/law.ts";
import { rtoOf } from "../../model/config.ts";
import { SUMMARY_FIELDS, SUMMARY_PERCENTILES } from "../../model/functions.ts";
import { mean, nearestIndex, percentile } from "../../model/statistics.ts";
import type { SamplesRequest, SimulateRequest } from "../../port/request.ts";
import { deciding, type Failure } from "../judge/failure.ts";
import type { Prediction } from "../judge/prediction.ts";
import type { Variant } from "../judge/variant.ts";
import type { Guess } from "./name.ts";
import { PART } from "./parts.ts";
import { isNear, type Witness, waitedFor } from "./witness.ts";

/** Its id is its sentence. */
const description = (id: string, variant: Variant): Guess => ({ id, variant });
/** Fitted numbers carry rounding errors far below the tenth decimal. */
const brief = (x: number): number => Number(x.toFixed(10)) + 0;
const plus = (x: number): string => (x < 0 ? `- ${-x}` : `+ ${x}`);

function ofTrip({ rttMs }: SimulateRequest, delay: number): Guess[] {
  const [share, more] = [brief(delay / rttMs), brief(delay - rttMs / 2)];
  const says = (time: string): string =>
    `With no loss and no jitter, a message takes ${time} in the port and RTT / 2 in the reference.`;
  return [
    description(says(share === 0 ? "no time" : `${share} × RTT`), { oneWay: (run) => share * run.rttMs }),
    description(says(`RTT / 2 ${plus(more)} ms`), { oneWay: (run) => run.rttMs / 2 + more }),
  ];
}

function ofJitter({ rttMs, jitterMs }: SimulateRequest, delay: number, draw: number): Guess[] {
  const scale = brief((delay - rttMs / 2) / (draw * jitterMs));
  const says = (time: string): string => `The port adds ${time}, where the reference adds draw × jitter.`;
  return [
    description(says(scale === 0 ? "no jitter" : `${scale} × draw × jitter`), {
      jitter: (limit, u) => scale * u * limit,
    }),
    description(says("the draw alone"), { jitter: (limit, u) => (limit > 0 ? u : 0) }),
    description(says("draw / jitter"), { jitter: (limit, u) => (limit > 0 ? u / limit : 0) }),
    description(says("draw + jitter"), { jitter: (limit, u) => (limit > 0 ? u + limit : 0) }),
  ];
}

/** `waited` is the part of the delay that is neither trip nor jitter. */
function ofRetransmission(run: SimulateRequest, waited: number, retries: number): Guess[] {
  const [scale, more] = [brief(waited / retries / rtoOf(run)), brief(waited / retries - rtoOf(run))];
  const each = (time: string, wait: (one: SimulateRequest) => number): Guess =>
    description(`After each loss the port waits ${time}, where the reference waits rtoFactor × RTT.`, {
      wait: (one, k) => k * wait(one),
    });
  const inAll = (what: string, timeouts: (one: SimulateRequest, k: number) => number): Guess =>
    description(`${what}, where the reference waits one for each loss.`, {
      wait: (one, k) => timeouts(one, k) * rtoOf(one),
    });
  return [
    each(scale === 0 ? "no time" : `${scale} × rtoFactor × RTT`, (one) => scale * rtoOf(one)),
    each(`rtoFactor × RTT ${plus(more)} ms`, (one) => rtoOf(one) + more),
    each("rtoFactor × RTT + jitter", (one) => rtoOf(one) + Math.max(one.jitterMs, 0)),
    each("rtoFactor / RTT", (one) => one.rtoFactor / one.rttMs),
    each("rtoFactor + RTT", (one) => one.rtoFactor + one.rttMs),
    inAll(
      "On a link with loss the port waits one timeout more than it has losses",
      (one, k) => k + Math.sign(one.lossRate),
    ),
    inAll("The port waits one timeout, however often a message is lost", (_, k) => Math.min(k, 1)),
    inAll("The port waits 1, then 2, then 3 timeouts and so on", (_, k) => (k * (k + 1)) / 2),
  ];
}

const sumOf = (samples: readonly number[]): number => samples.reduce((sum, x) => sum + x, 0);
const ofMean = (what: string, formula: (samples: readonly number[]) => number): Guess =>
  description(`The port ${what}, where the reference divides the sum of all samples by their number.`, {
    mean: formula,
  });

const OF_MEAN = [
  ofMean("rounds the mean to a whole number", (samples) => Math.round(mean(samples))),
  ofMean("gives P50 for the mean", (samples) => percentile(samples, 50)),
  ofMean("gives the sum", sumOf),
  ofMean("divides by n + 1", (samples) => sumOf(samples) / (samples.length + 1)),
  ofMean("leaves the first sample out of the sum", (samples) => sumOf(samples.slice(1)) / samples.length),
  ofMean("leaves the last sample out of the sum", (samples) => sumOf(samples.slice(0, -1)) / samples.length),
];

function ofSummary(field: number): Guess[] {
  const name = (i: number): string => SUMMARY_FIELDS[i];
  const ps = [...Array(101).keys(), 99.5, 99.9];
  const others = SUMMARY_PERCENTILES.flatMap((p, i) => (i === field ? [] : [{ p, i }]));
  return [
    ...ps.map((p) =>
      description(`The summary's ${name(field)} is P${p}, where the reference gives P${SUMMARY_PERCENTILES[field]}.`, {
        summary: SUMMARY_PERCENTILES.with(field, p),
      }),
    ),
    ...others.map(({ p, i }) =>
      description(`The summary's ${name(field)} and ${name(i)} are swapped.`, {
        summary: SUMMARY_PERCENTILES.with(field, p).with(i, SUMMARY_PERCENTILES[field]),
      }),
    ),
  ];
}

/** `prediction` is that of the witness's run, where there is one. */
export function descriptionsOf({ part, failure }: Witness, prediction?: Prediction): Guess[] {
  const request = deciding(failure);
  const { index = 0, actual = [] } = failure;
  if (part === PART.mean) return OF_MEAN;
  if (part === PART.summary) return index < SUMMARY_PERCENTILES.length ? ofSummary(index) : [];
  if (request.name !== "simulate" || !prediction) return [];
  const [delay, draw, retries] = [actual[index], prediction.trace.jitters[index], prediction.trace.retries[index]];
  if (!Number.isFinite(delay)) return [];
  if (part === PART.trip) return ofTrip(request, delay);
  if (part === PART.jitter) return ofJitter(request, delay, draw);
  const waited = delay - request.rttMs / 2 - draw * Math.max(request.jitterMs, 0);
  return part === PART.retransmission ? ofRetransmission(request, waited, retries) : [];
}

/** A percentile as a place among the sorted samples, where only one place has that value. */
function valueOfPercentile({ samples, p }: SamplesRequest, value: number): string | undefined {
  const sorted = new Float64Array(samples).sort();
  const above = sorted.findIndex((x) => x >= value);
  const isRank = sorted[above] === value && sorted[above + 1] !== value;
  const isMidway = above > 0 && sorted[above] !== value && value === (sorted[above - 1] + sorted[above]) / 2;
  if (!isRank && !isMidway) return undefined;
  const place = isRank ? `rank ${above + 1}` : `the mean of ranks ${above} and ${above + 1}`;
  return `P${p} is ${value}, which is ${place}, where the reference takes rank ${nearestIndex(p, samples.length) + 1}.`;
}

function valueOfDelivery(run: SimulateRequest, failure: Failure, { unblocked }: Prediction): string | undefined {
  const { index = 0, actual = [] } = failure;
  const streams = streamsOf(run);
  if (index >= streams && isNear(actual[index], unblocked[index])) {
    return `Message ${index} does not wait for message ${index - streams}, the one before it on its stream.`;
  }
  const other = waitedFor(failure);
  if (other === undefined || (index - other) % streams === 0) return undefined;
  return `Message ${index} is delivered together with message ${other}, which is on another stream.`;
}

/** What the answer that is shown says by itself. */
export function valueSentence({ part, failure }: Witness, prediction?: Prediction): string {
  const request = deciding(failure);
  const { index, actual = [], expected, verdict, message } = failure;
  if (verdict !== "wrong" || !expected) return message;
  if (part === PART.percentile && "samples" in request && index === 0) {
    return valueOfPercentile(request, actual[0]) ?? message;
  }
  const isOfDelivery = part === PART.delivery && request.name === "simulate" && prediction;
  return (isOfDelivery && valueOfDelivery(request, failure, prediction)) || message;
}
