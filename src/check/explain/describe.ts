// For a bug with no name: measures what the port does, and says it in the reference's terms.
import { alone } from "../../laws/law.ts";
import { largest } from "../../laws/tolerance.ts";
import { rtoOf } from "../../model/config.ts";
import { SUMMARY_FIELDS } from "../../model/functions.ts";
import { nearestIndex, summarize } from "../../model/statistics.ts";
import type { Ask } from "../../port/connection.ts";
import type { SamplesRequest, SimulateRequest } from "../../port/request.ts";
import { deciding, type Failure, type Standard, unlessTrouble } from "../judge/failure.ts";
import { knowsDraws } from "../judge/identify.ts";
import { predict } from "../judge/predict.ts";

const FIELD_NAMES = ["P50", "P99", "the maximum", "the mean"];

/** Measured values carry rounding errors far below the ninth digit. */
const isNear = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b));
const brief = (x: number): number => Number(x.toPrecision(10));
const listed = (items: readonly (number | string)[]): string => `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;

/** With no jitter and nothing to block, the port's distinct delays are its trip, then one more wait each. */
async function tripAndWaits(ask: Ask, run: SimulateRequest): Promise<string[]> {
  const delays = await ask(alone({ ...run, lossRate: 0.6, jitterMs: 0, count: 300, intervalMs: 0 }));
  const levels = [...delays.toSorted()].filter((delay, i, all) => i === 0 || !isNear(delay, all[i - 1]));
  // Dozens of levels are no count of losses.
  if (levels.length > 24 || !levels.every(Number.isFinite)) return [];
  const waits = levels.slice(1, 5).map((level, i) => level - levels[i]);
  const trip = `The port's one-way trip took ${brief(levels[0])} ms; the reference's takes ${run.rttMs / 2}.`;
  const waited = `After each further loss the port waited ${listed(waits.map(brief))} ms; the reference waits ${brief(rtoOf(run))} each time.`;
  return [
    ...(isNear(levels[0], run.rttMs / 2) ? [] : [trip]),
    ...(waits.length < 2 || waits.every((wait) => Math.abs(wait / rtoOf(run) - 1) < 1e-6) ? [] : [waited]),
  ];
}

async function jitterScale(ask: Ask, run: SimulateRequest, standard: Standard): Promise<string[]> {
  if (run.jitterMs <= 0) return [];
  const lossless = alone({ ...run, lossRate: 0, count: 300, intervalMs: 0 });
  const source = standard.profile.source === "replay" ? "replay" : "go";
  const [delays, [trip], prediction] = await Promise.all([
    ask(lossless),
    ask({ ...lossless, jitterMs: 0, count: 1 }),
    knowsDraws(standard.profile) ? predict(ask, lossless, source, standard) : undefined,
  ]);
  const jitters = delays.map((delay) => delay - trip);
  const scales = jitters.map((jitter, i) => jitter / Number(prediction?.trace.jitters[i]));
  if (scales.every((scale) => Math.abs(scale - scales[0]) <= 1e-6 * run.jitterMs)) {
    const scale = Number(scales[0].toPrecision(6));
    const isRight = Math.abs(scale / run.jitterMs - 1) < 1e-5;
    return isRight
      ? []
      : [`The port scaled its jitter draws by ${scale} ms; the reference scales them by ${run.jitterMs}.`];
  }
  // 300 uniform draws all miss the outer tenth of their range at a chance of 10^-14.
  const [least, most] = [Math.min(...jitters), largest(jitters)].map((jitter) => Number(jitter.toPrecision(4)));
  const isRight = Math.abs(least / run.jitterMs - 0.05) <= 0.051 && Math.abs(most / run.jitterMs - 0.95) <= 0.051;
  return isRight
    ? []
    : [
        `Over 300 messages the port's jitter ran from ${least} to ${most} ms; the reference's runs from 0 to ${run.jitterMs}.`,
      ];
}

/** Where the delay is off by a whole number of timeouts. */
function lossesSeen(run: SimulateRequest, { index = 0, expected = [], actual = [] }: Failure): string[] {
  const timeouts = (actual[index] - expected[index]) / rtoOf(run);
  const extra = Math.round(timeouts);
  if (extra === 0 || !isNear(timeouts, extra)) return [];
  const many = Math.abs(extra) === 1 ? "one timeout" : `${Math.abs(extra)} timeouts`;
  return [
    `The port's delay is exactly ${many} ${extra > 0 ? "longer" : "shorter"}, so it lost the message ${extra > 0 ? "more" : "less"} often.`,
  ];
}

async function ofArrival(ask: Ask, run: SimulateRequest, failure: Failure, standard: Standard): Promise<string[]> {
  const measured = await Promise.all([tripAndWaits(ask, run), jitterScale(ask, run, standard)].map(unlessTrouble));
  const sentences = measured.flatMap((some) => some ?? []);
  return sentences.length > 0 ? sentences : lossesSeen(run, failure);
}

function ofDelivery(
  run: SimulateRequest,
  { index = 0, expected = [], actual = [], message, ifDelivery }: Failure,
): string[] {
  if (message === ifDelivery || !Number.isFinite(actual[index] - expected[index])) return [];
  const late = Number((actual[index] - expected[index]).toPrecision(6));
  const how = `${Math.abs(late)} ms ${late > 0 ? "later" : "sooner"} than the reference`;
  return [
    `The port delivered it ${how}, and gets it right where message ${index} ${run.streams < run.count ? "cannot be blocked" : "is sent later"}.`,
  ];
}

/** A value as a place among the sorted samples. */
function asRank(samples: readonly number[], value: number): string | undefined {
  const sorted = Float64Array.from(samples).sort();
  const above = sorted.findIndex((x) => x >= value);
  if (sorted[above] === value) return `rank ${above + 1}`;
  if (above <= 0) return undefined;
  const isMean = isNear(value, (sorted[above - 1] + sorted[above]) / 2);
  return `${isMean ? "the mean of" : "a value between"} ranks ${above} and ${above + 1}`;
}

function ofPercentile({ samples, p }: SamplesRequest, got: number): string[] {
  const rank = asRank(samples, got);
  return rank ? [`The port gave ${rank}, where the reference takes rank ${nearestIndex(p, samples.length) + 1}.`] : [];
}

/** In a sum of powers of two, each sample shows as one bit. */
async function ofMean(ask: Ask): Promise<string[]> {
  const samples = [1, 2, 4, 8, 16];
  const [got] = await ask({ name: "mean", samples, p: 50 });
  for (const divisor of [5, 4, 6, 3, 1]) {
    const sum = Math.round(got * divisor);
    if (sum < 1 || sum > 31 || !isNear(got * divisor, sum)) continue;
    if (sum === 31 && divisor === 5) return [];
    const missing = samples.filter((x) => (sum & x) === 0);
    const added =
      missing.length === 0 ? "added them all" : `left out ${missing.length > 1 ? listed(missing) : missing[0]}`;
    return [
      `Of the samples ${listed(samples)}, the port ${added} and divided by ${divisor}; the reference adds all and divides by 5.`,
    ];
  }
  return [];
}

/** Among the samples 1 to 200, every field has a value of its own, and a value tells its percentile. */
async function ofSummary(ask: Ask, index: number): Promise<string[]> {
  const samples = Array.from({ length: 200 }, (_, i) => ((i * 77) % 200) + 1);
  const summary = summarize(samples);
  const wanted = SUMMARY_FIELDS.map((field) => summary[field]);
  const got = await ask({ name: "summarize", samples, p: 50 });
  const other = wanted.indexOf(got[index]);
  if (other === index) return [];
  const [first, second] = [Math.min(index, other), Math.max(index, other)].map((i) => FIELD_NAMES[i]);
  if (other >= 0 && got[other] === wanted[index]) return [`In the port's summary, ${first} and ${second} are swapped.`];
  const rank = samples.includes(got[index]) ? `P${got[index] / 2}` : asRank(samples, got[index]);
  return rank ? [`Among 200 samples the port gave ${rank} for ${FIELD_NAMES[index]}.`] : [];
}

async function sentencesFor(ask: Ask, failure: Failure, standard: Standard): Promise<string[]> {
  const request = deciding(failure);
  const { stage, index = 0, actual = [] } = failure;
  if (request.name === "random") return [];
  if (request.name === "simulate") {
    if (stage === "delivery") return ofDelivery(request, failure);
    return stage === "arrival" || stage === "draws" ? ofArrival(ask, request, failure, standard) : [];
  }
  if (request.name === "percentile") return index === 0 && failure.expected ? ofPercentile(request, actual[0]) : [];
  return request.name === "mean" ? ofMean(ask) : ofSummary(ask, index);
}

export async function describe(ask: Ask, failure: Failure, standard: Standard): Promise<string[]> {
  return (await unlessTrouble(sentencesFor(ask, failure, standard))) ?? [];
}
