// The requests to `percentile`, `mean` and `summarize` that are made for a recording. A long list of samples is the
// delays of a run of the book's simulator, so the file needs to store only that run.
import { TINY_DRAW_SEEDS } from "../check/checks/cases/run-edges.ts";
import { percentileRequests, requestsForSamples, shuffledRange } from "../check/checks/cases/sample-edges.ts";
import type { ToRecord } from "../check/plan/recording.ts";
import { BOOK } from "../model/config.ts";
import { simulate } from "../model/simulate.ts";
import type { SamplesRequest, SimulateRequest } from "../port/request.ts";

/**
 * The lengths of the long lists. Each is at most four times the one before, so that holcheck can estimate how long to
 * wait for its answer. A summary that rounds a rank to the nearest and not up gets P99.9 wrong at 600, 2,600 and
 * 32,800, and P99.99 at 8,200 and 16,400.
 */
const SIZES = [257, 600, 1100, 2600, 8200, 16_400, 32_800, 131_102, 524_300, 1_048_606];
/** To save time, a list longer than this is sent with two values of p, and not six. */
const LONGEST_FOR_EVERY_P = 10_000;

/**
 * Runs whose delays make lists of different shapes. `maxLength` is lower if the delays are fractional, so that no
 * request is longer than a megabyte.
 */
const LINKS: { link: Partial<SimulateRequest>; maxLength: number }[] = [
  // A long tail, with no ties.
  { link: { streams: 4 }, maxLength: 32_800 },
  // Integers in long descending sequences.
  { link: { lossRate: 0.3, rttMs: 600, jitterMs: 0, intervalMs: 1 }, maxLength: Infinity },
  // Small whole numbers in no order, with many ties.
  { link: { lossRate: 0.8, rttMs: 2, rtoFactor: 0.5, jitterMs: 0, intervalMs: 100 }, maxLength: Infinity },
  // Sorted, since every message waits for all before it.
  { link: { intervalMs: 0 }, maxLength: 8200 },
  // One value nearly throughout, more often than 16 bits can count.
  { link: { lossRate: 0.05, rttMs: 2, jitterMs: 0, intervalMs: 100 }, maxLength: 131_102 },
  // Distinct integers, so that a rank which is off by one shows. Only message 0 is lost, and all the others wait for
  // it.
  { link: { seed: TINY_DRAW_SEEDS[0], lossRate: 1e-7, rttMs: 70_000, jitterMs: 0, intervalMs: 1 }, maxLength: 131_102 },
];

export function* longLists(largestSize: number): Generator<Omit<ToRecord, "check">> {
  for (const count of SIZES.filter((size) => size <= largestSize)) {
    for (const { link } of LINKS.filter(({ maxLength }) => count <= maxLength)) {
      const samplesFrom: SimulateRequest = { name: "simulate", ...BOOK, streams: 1, seed: count, ...link, count };
      const samples = Array.from(simulate(samplesFrom, samplesFrom.streams));
      const ps = count > LONGEST_FOR_EVERY_P ? [2.5] : [2.5, 50, 90, 99, 99.99];
      for (const request of [...requestsForSamples(samples, 99.9), ...percentileRequests(samples, ps)])
        yield { request, samplesFrom };
    }
  }
}

/** Returns lists of equal samples with one outlier, which is first, in the middle or last. */
function listsWithOneOutlier(): number[][] {
  return [3, 20, 100, 500].flatMap((length) =>
    [0, length >> 1, length - 1].flatMap((at) => [2, 5000].map((far) => Array(length).fill(30).with(at, far))),
  );
}

/**
 * Returns numbers that lie halfway between two values with 0, 1, 2 or 3 decimals. Languages round such ties
 * differently. Some are exact ties, such as 45.625. Others, such as 45.615, are ties only in decimal, and lie just off
 * one in binary.
 */
function roundingTies(wholeParts: readonly number[]): number[] {
  const fractions = [0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875, 0.0625, 0.1875, 0.075, 0.15, 0.45, 0.615, 0.0005];
  return wholeParts.flatMap((whole) => fractions.map((fraction) => Number((whole + fraction).toFixed(4))));
}

/**
 * Returns lists in which the share of samples that equal `outlier` is halfway between two rounded values, as a fraction
 * or as a percentage. For example, 1 of 16 is 6.25%. A summary may round the share of stalled or dropped messages.
 */
export function listsWithTiedShare(outlier: number): number[][] {
  const shares = ["1/2", "1/4", "1/8", "5/8", "1/16", "15/16", "1/32", "3/40", "23/80", "57/80", "29/200"];
  return shares.map((share) => {
    const [count, length] = share.split("/").map(Number);
    return Array(length).fill(1).fill(outlier, 0, count);
  });
}

/**
 * Returns the requests whose samples are stored in the file as text. They include every integer up to 1,000, so that
 * one hits a threshold in the user's simulator, such as "a stall is over 200 ms", and tells `>` from `>=`. Each integer
 * is also summarised alone, so that a finding can show just that sample.
 */
export function shortLists(): SamplesRequest[] {
  const shuffled = [0, ...shuffledRange(1000, 1)];
  const sorted = shuffled.toSorted((a, b) => a - b);
  const bothSigns = shuffledRange(2600, 1).map((sample) => sample - 1600);
  const singleTies = roundingTies([-2, 0, 1, 2, 45, 130]).map((tie) => [tie]);
  // A summary may also round a ratio of two percentiles, such as P99 / P50.
  const tiedRatios = roundingTies([0, 1, 2]).map((tie) => [2000, Math.round(2000 * tie)]);
  const lists = [...singleTies, shuffled, sorted, bothSigns, ...listsWithOneOutlier()];
  const summarized = [...sorted.map((sample) => [sample]), ...tiedRatios, ...listsWithTiedShare(60_000)];
  const summaries = summarized.map((samples): SamplesRequest => ({ name: "summarize", samples, p: 50 }));
  return [...summaries, ...lists.flatMap((samples) => requestsForSamples(samples))];
}
