// Sentences for faults that have no id, such as "A loss adds 0.5 × rtoFactor × RTT to the delay." The 0.5 is worked out
// from one of the port's delays. A finding uses a sentence only if a simulator that does what it says gives the port's
// answers to further requests.
import { rtoOf } from "../../model/config.ts";
import { SUMMARY_FIELDS, SUMMARY_PERCENTILES } from "../../model/functions.ts";
import { mean, percentile } from "../../model/statistics.ts";
import type { SimulateRequest } from "../../port/request.ts";
import type { Variant } from "../judge/variant.ts";
import type { PartId } from "../report.ts";
import type { ModelCause } from "./cause.ts";

/**
 * One message of a run in which nothing blocks: the port's delay for it, how often it was lost, and its jitter draw.
 */
export interface Fitting {
  readonly run: SimulateRequest;
  readonly delay: number;
  readonly losses: number;
  readonly draw: number;
}

/**
 * The run that those numbers are worked out from. Its times all differ, so that none is mistaken for another, and some
 * of its messages are sure to be lost.
 */
export const FITTING_RUN: SimulateRequest = {
  name: "simulate",
  seed: 2,
  lossRate: 0.5,
  rttMs: 10,
  jitterMs: 3,
  rtoFactor: 2,
  count: 12,
  intervalMs: 1000,
  streams: 12,
};

const description = (message: string, variant: Variant): ModelCause => ({ message, variants: [variant] });
/** Rounds a number that was worked out from a delay, so that 0.49999999999999994 reads as 0.5. */
const brief = (x: number): number => Number(x.toFixed(10)) + 0;
const plus = (x: number): string => (x < 0 ? `- ${-x}` : `+ ${x}`);

function ofTrip({ run, delay }: Fitting): ModelCause[] {
  const share = brief(delay / run.rttMs);
  const more = brief(delay - run.rttMs / 2);
  const says = (time: string): string =>
    `With no loss and no jitter, a delay is ${time}. In the reference it is RTT / 2.`;
  return [
    description(says(share === 0 ? "0" : `${share} × RTT`), { oneWay: ({ rttMs }) => share * rttMs }),
    description(says(`RTT / 2 ${plus(more)} ms`), { oneWay: ({ rttMs }) => rttMs / 2 + more }),
  ];
}

function ofJitter({ run, delay, draw }: Fitting): ModelCause[] {
  const scale = brief((delay - run.rttMs / 2) / (draw * run.jitterMs));
  const adding = (time: string, jitter: (limit: number, draw: number) => number): ModelCause =>
    description(`Jitter adds ${time} to a delay. In the reference it adds draw × jitter.`, {
      jitter: (limit, value) => (limit > 0 ? jitter(limit, value) : 0),
    });
  return [
    adding(scale === 0 ? "nothing" : `${scale} × draw × jitter`, (limit, value) => scale * value * limit),
    adding("the draw alone", (_, value) => value),
    adding("draw / jitter", (limit, value) => value / limit),
    adding("draw + jitter", (limit, value) => value + limit),
  ];
}

function ofRetransmission({ run, delay, losses, draw }: Fitting): ModelCause[] {
  const forEachLoss = (delay - run.rttMs / 2 - draw * run.jitterMs) / losses;
  const scale = brief(forEachLoss / rtoOf(run));
  const more = brief(forEachLoss - rtoOf(run));
  const each = (time: string, wait: (one: SimulateRequest) => number): ModelCause =>
    description(`A loss adds ${time} to the delay. In the reference it adds rtoFactor × RTT.`, {
      wait: (one, count) => count * wait(one),
    });
  const inAll = (what: string, timeouts: (one: SimulateRequest, count: number) => number): ModelCause =>
    description(`${what}. In the reference each loss adds one timeout.`, {
      wait: (one, count) => timeouts(one, count) * rtoOf(one),
    });
  return [
    each(scale === 0 ? "nothing" : `${scale} × rtoFactor × RTT`, (one) => scale * rtoOf(one)),
    each(`rtoFactor × RTT ${plus(more)} ms`, (one) => rtoOf(one) + more),
    each("rtoFactor × RTT + jitter", (one) => rtoOf(one) + Math.max(one.jitterMs, 0)),
    each("rtoFactor / RTT", (one) => one.rtoFactor / one.rttMs),
    each("rtoFactor + RTT", (one) => one.rtoFactor + one.rttMs),
    inAll(
      "On a link with loss, a delay has one timeout more than it has losses",
      (one, k) => k + Math.sign(one.lossRate),
    ),
    inAll("A delay has one timeout at most, however often its message is lost", (_, k) => Math.min(k, 1)),
    inAll(
      "The first loss adds 1 timeout to a delay, the second 2, the third 3, and so on",
      (_, k) => (k * (k + 1)) / 2,
    ),
  ];
}

function ofMean(): ModelCause[] {
  const sumOf = (samples: readonly number[]): number => samples.reduce((sum, x) => sum + x, 0);
  const being = (what: string, mean: Variant["mean"]): ModelCause =>
    description(`The mean is ${what}. In the reference it is the sum of all samples over their number.`, { mean });
  return [
    being("rounded to a whole number", (samples) => Math.round(mean(samples))),
    being("P50", (samples) => percentile(samples, 50)),
    being("the sum itself", sumOf),
    being("the sum over n + 1", (samples) => sumOf(samples) / (samples.length + 1)),
    being("the sum without the first sample, over n", (samples) => sumOf(samples.slice(1)) / samples.length),
    being("the sum without the last sample, over n", (samples) => sumOf(samples.slice(0, -1)) / samples.length),
  ];
}

function ofSummary(): ModelCause[] {
  const ps = [...Array(101).keys(), 99.5, 99.9];
  const replaced = SUMMARY_PERCENTILES.flatMap((own, field) =>
    ps.map((p) =>
      description(`The summary's ${SUMMARY_FIELDS[field]} is P${p}. In the reference it is P${own}.`, {
        summary: SUMMARY_PERCENTILES.with(field, p),
      }),
    ),
  );
  const swapped = (a: number, b: number): ModelCause =>
    description(`The summary's ${SUMMARY_FIELDS[a]} and ${SUMMARY_FIELDS[b]} are swapped.`, {
      summary: SUMMARY_PERCENTILES.with(a, SUMMARY_PERCENTILES[b]).with(b, SUMMARY_PERCENTILES[a]),
    });
  return [...replaced, swapped(0, 1), swapped(0, 2), swapped(1, 2)];
}

/**
 * The sentences for each part. Those in FITTED have a number that is worked out from a delay. Those in FIXED have none.
 */
export const FITTED_DESCRIPTIONS: Partial<Record<PartId, (fitting: Fitting) => ModelCause[]>> = {
  trip: ofTrip,
  jitter: ofJitter,
  retransmission: ofRetransmission,
};
export const FIXED_DESCRIPTIONS: Partial<Record<PartId, () => ModelCause[]>> = { mean: ofMean, summary: ofSummary };
