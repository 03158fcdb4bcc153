// Descriptions of faults that match no named cause, such as "A loss adds 0.5 × rtoFactor × RTT to the delay." The 0.5
// is solved from one of the port's delays. Each description comes with a `Variant`, a simulator that does what it says.
// A finding uses the description only if that simulator predicts the port's answers to more requests.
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
export interface Observation {
  readonly run: SimulateRequest;
  readonly delay: number;
  readonly losses: number;
  readonly draw: number;
}

/**
 * The run that an `Observation` is taken from. Its RTT, jitter, timeout and interval have different values, so that a
 * fitted formula cannot confuse them. Some of its messages are sure to be lost.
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

const makeDescription = (message: string, variant: Variant): ModelCause => ({ message, variants: [variant] });
/** Rounds a solved coefficient, so that 0.49999999999999994 prints as 0.5. Adding 0 turns -0 into 0. */
const tidyNumber = (x: number): number => Number(x.toFixed(10)) + 0;
const formatAddend = (x: number): string => (x < 0 ? `- ${-x}` : `+ ${x}`);

function describeTrip({ run, delay }: Observation): ModelCause[] {
  const share = tidyNumber(delay / run.rttMs);
  const extra = tidyNumber(delay - run.rttMs / 2);
  const sentence = (time: string): string =>
    `With no loss and no jitter, a delay is ${time}. In the reference it is RTT / 2.`;
  return [
    makeDescription(sentence(share === 0 ? "0" : `${share} × RTT`), { oneWay: ({ rttMs }) => share * rttMs }),
    makeDescription(sentence(`RTT / 2 ${formatAddend(extra)} ms`), { oneWay: ({ rttMs }) => rttMs / 2 + extra }),
  ];
}

function describeJitter({ run, delay, draw }: Observation): ModelCause[] {
  const scale = tidyNumber((delay - run.rttMs / 2) / (draw * run.jitterMs));
  const jitterAdds = (time: string, jitter: (limit: number, draw: number) => number): ModelCause =>
    makeDescription(`Jitter adds ${time} to a delay. In the reference it adds draw × jitter.`, {
      jitter: (limit, value) => (limit > 0 ? jitter(limit, value) : 0),
    });
  return [
    jitterAdds(scale === 0 ? "nothing" : `${scale} × draw × jitter`, (limit, value) => scale * value * limit),
    jitterAdds("the draw alone", (_, value) => value),
    jitterAdds("draw / jitter", (limit, value) => value / limit),
    jitterAdds("draw + jitter", (limit, value) => value + limit),
  ];
}

function describeRetransmission({ run, delay, losses, draw }: Observation): ModelCause[] {
  const waitPerLoss = (delay - run.rttMs / 2 - draw * run.jitterMs) / losses;
  const scale = tidyNumber(waitPerLoss / rtoOf(run));
  const extra = tidyNumber(waitPerLoss - rtoOf(run));
  const lossAdds = (time: string, wait: (one: SimulateRequest) => number): ModelCause =>
    makeDescription(`A loss adds ${time} to the delay. In the reference it adds rtoFactor × RTT.`, {
      wait: (one, count) => count * wait(one),
    });
  const timeoutRule = (what: string, timeouts: (one: SimulateRequest, count: number) => number): ModelCause =>
    makeDescription(`${what}. In the reference each loss adds one timeout.`, {
      wait: (one, count) => timeouts(one, count) * rtoOf(one),
    });
  return [
    lossAdds(scale === 0 ? "nothing" : `${scale} × rtoFactor × RTT`, (one) => scale * rtoOf(one)),
    lossAdds(`rtoFactor × RTT ${formatAddend(extra)} ms`, (one) => rtoOf(one) + extra),
    lossAdds("rtoFactor × RTT + jitter", (one) => rtoOf(one) + Math.max(one.jitterMs, 0)),
    lossAdds("rtoFactor / RTT", (one) => one.rtoFactor / one.rttMs),
    lossAdds("rtoFactor + RTT", (one) => one.rtoFactor + one.rttMs),
    timeoutRule(
      "On a link with loss, a delay has one timeout more than it has losses",
      (one, k) => k + Math.sign(one.lossRate),
    ),
    timeoutRule("A delay has one timeout at most, however often its message is lost", (_, k) => Math.min(k, 1)),
    timeoutRule(
      "The first loss adds 1 timeout to a delay, the second 2, the third 3, and so on",
      (_, k) => (k * (k + 1)) / 2,
    ),
  ];
}

function describeMean(): ModelCause[] {
  const sumOf = (samples: readonly number[]): number => samples.reduce((sum, x) => sum + x, 0);
  const meanIs = (what: string, mean: Variant["mean"]): ModelCause =>
    makeDescription(`The mean is ${what}. In the reference it is the sum of all samples over their number.`, { mean });
  return [
    meanIs("rounded to a whole number", (samples) => Math.round(mean(samples))),
    meanIs("P50", (samples) => percentile(samples, 50)),
    meanIs("the sum itself", sumOf),
    meanIs("the sum over n + 1", (samples) => sumOf(samples) / (samples.length + 1)),
    meanIs("the sum without the first sample, over n", (samples) => sumOf(samples.slice(1)) / samples.length),
    meanIs("the sum without the last sample, over n", (samples) => sumOf(samples.slice(0, -1)) / samples.length),
  ];
}

function describeSummary(): ModelCause[] {
  const ps = [...Array(101).keys(), 99.5, 99.9];
  const replaced = SUMMARY_PERCENTILES.flatMap((own, field) =>
    ps.map((p) =>
      makeDescription(`The summary's ${SUMMARY_FIELDS[field]} is P${p}. In the reference it is P${own}.`, {
        summary: SUMMARY_PERCENTILES.with(field, p),
      }),
    ),
  );
  const swapFields = (a: number, b: number): ModelCause =>
    makeDescription(`The summary's ${SUMMARY_FIELDS[a]} and ${SUMMARY_FIELDS[b]} are swapped.`, {
      summary: SUMMARY_PERCENTILES.with(a, SUMMARY_PERCENTILES[b]).with(b, SUMMARY_PERCENTILES[a]),
    });
  return [...replaced, swapFields(0, 1), swapFields(0, 2), swapFields(1, 2)];
}

/** Descriptions of faults in `simulate`, by part of the port. Their coefficients are solved from an `Observation`. */
export const FITTED_DESCRIPTIONS: Partial<Record<PartId, (observation: Observation) => ModelCause[]>> = {
  trip: describeTrip,
  jitter: describeJitter,
  retransmission: describeRetransmission,
};
/** The descriptions for the statistics, which need no observation. */
export const FIXED_DESCRIPTIONS: Partial<Record<PartId, () => ModelCause[]>> = {
  mean: describeMean,
  summary: describeSummary,
};
