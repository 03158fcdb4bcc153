// The lists of samples that only a recording has. A long one is the delays of a run of the book's simulator, so that
// the file needs only one line for it.
import { percentileRequests, requestsForSamples, shuffledRange } from "../check/checks/cases/sample-edges.ts";
import type { Question } from "../check/plan/recording.ts";
import { BOOK } from "../model/config.ts";
import { simulate } from "../model/simulate.ts";
import type { SamplesRequest, SimulateRequest } from "../port/request.ts";

/**
 * Each is at most four times the one before. At 600, 2,600 and 32,800, P99.9 has another rank if it is rounded to the
 * nearest and not up. At 8,200 and 16,400, P99.99 has.
 */
const SIZES = [257, 600, 1100, 2600, 8200, 16_400, 32_800, 131_102, 524_300, 1_048_606];
/** A longer list is asked for two percentiles only, to save time. */
const LONGEST_FOR_EVERY_P = 10_000;

/** `most` is the longest list of a link. Fractional delays stop sooner, so that no line is longer than a megabyte. */
const LINKS: { link: Partial<SimulateRequest>; most: number }[] = [
  // A long tail, with no ties.
  { link: { streams: 4 }, most: 32_800 },
  // Whole numbers that fall in long stretches.
  { link: { lossRate: 0.3, rttMs: 600, jitterMs: 0, intervalMs: 1 }, most: Infinity },
  // Small whole numbers in no order, with many ties.
  { link: { lossRate: 0.8, rttMs: 2, rtoFactor: 0.5, jitterMs: 0, intervalMs: 100 }, most: Infinity },
  // Sorted, since every message waits for all before it.
  { link: { intervalMs: 0 }, most: 8200 },
  // One value nearly throughout, more often than 16 bits can count.
  { link: { lossRate: 0.05, rttMs: 2, jitterMs: 0, intervalMs: 100 }, most: 131_102 },
];

export function* longLists(largestSize: number): Generator<Omit<Question, "check">> {
  for (const count of SIZES.filter((size) => size <= largestSize)) {
    for (const { link } of LINKS.filter(({ most }) => count <= most)) {
      const samplesFrom: SimulateRequest = { name: "simulate", ...BOOK, streams: 1, ...link, seed: count, count };
      const samples = Array.from(simulate(samplesFrom, samplesFrom.streams));
      const ps = count > LONGEST_FOR_EVERY_P ? [2.5] : [2.5, 50, 90, 99, 99.99];
      for (const request of [...requestsForSamples(samples, 99.9), ...percentileRequests(samples, ps)])
        yield { request, samplesFrom };
    }
  }
}

/** A port's percentile may treat the first sample, the last, or a run of equal ones apart. */
function constantButForOne(): number[][] {
  return [3, 20, 100, 500].flatMap((length) =>
    [0, length >> 1, length - 1].flatMap((at) => [2, 5000].map((far) => Array(length).fill(30).with(at, far))),
  );
}

/**
 * The lists that are stored as they are. They have every whole number up to 1,000, so that some sample is equal to a
 * team's own limit, as in a count of stalls. Each is also summarised alone, so that a finding shows just that sample.
 */
export function shortLists(): SamplesRequest[] {
  const shuffledOnce = [0, ...shuffledRange(1000, 1)];
  const inOrder = shuffledOnce.toSorted((a, b) => a - b);
  const ofBothSigns = shuffledRange(2600, 1).map((sample) => sample - 1600);
  const lists = [shuffledOnce, inOrder, ofBothSigns, ...constantButForOne()];
  const alone = inOrder.map((sample): SamplesRequest => ({ name: "summarize", samples: [sample], p: 50 }));
  return [...alone, ...lists.flatMap((samples) => requestsForSamples(samples))];
}
