// The requests to `percentile`, `mean` and `summarize` that are made for a recording. A long list of samples is the
// delays of a run of the book's simulator, so the file needs to store only that run.
import { percentileRequests, requestsForSamples, shuffledRange } from "../check/checks/cases/sample-edges.ts";
import { isMarker } from "../check/judge/difference.ts";
import type { Question } from "../check/plan/recording.ts";
import { BOOK } from "../model/config.ts";
import type { FunctionName } from "../model/functions.ts";
import { simulate } from "../model/simulate.ts";
import type { SamplesRequest, SimulateRequest } from "../port/request.ts";
import type { Asked, Recorder } from "./recorder.ts";

/**
 * The lengths of the long lists. Each is at most four times the one before, so that its timeout can be estimated. A port
 * that rounds a rank to the nearest and not up gets P99.9 wrong at 600, 2,600 and 32,800, and P99.99 at 8,200 and 16,400.
 */
const SIZES = [257, 600, 1100, 2600, 8200, 16_400, 32_800, 131_102, 524_300, 1_048_606];
/** To save time, a list longer than this is sent with two values of p, and not six. */
const LONGEST_FOR_EVERY_P = 10_000;

/**
 * Runs whose delays make lists of different shapes. `maxLength` is lower if the delays are fractional, so that no request
 * is longer than a megabyte.
 */
const LINKS: { link: Partial<SimulateRequest>; maxLength: number }[] = [
  // A long tail, with no ties.
  { link: { streams: 4 }, maxLength: 32_800 },
  // Whole numbers that fall in long stretches.
  { link: { lossRate: 0.3, rttMs: 600, jitterMs: 0, intervalMs: 1 }, maxLength: Infinity },
  // Small whole numbers in no order, with many ties.
  { link: { lossRate: 0.8, rttMs: 2, rtoFactor: 0.5, jitterMs: 0, intervalMs: 100 }, maxLength: Infinity },
  // Sorted, since every message waits for all before it.
  { link: { intervalMs: 0 }, maxLength: 8200 },
  // One value nearly throughout, more often than 16 bits can count.
  { link: { lossRate: 0.05, rttMs: 2, jitterMs: 0, intervalMs: 100 }, maxLength: 131_102 },
];

export function* longLists(largestSize: number): Generator<Omit<Question, "check">> {
  for (const count of SIZES.filter((size) => size <= largestSize)) {
    for (const { link } of LINKS.filter(({ maxLength }) => count <= maxLength)) {
      const samplesFrom: SimulateRequest = { name: "simulate", ...BOOK, streams: 1, ...link, seed: count, count };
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
 * Returns numbers that lie halfway between two values with 0, 1, 2 or 3 decimals. Languages round such ties differently.
 * Some are exact ties, such as 45.625. Others, such as 45.615, are ties only in decimal, and lie just off one in binary.
 */
function roundingTies(): number[] {
  const fractions = [0.5, 0.25, 0.75, 0.125, 0.375, 0.625, 0.875, 0.0625, 0.1875, 0.15, 0.45, 0.005, 0.615, 0.0005];
  return [-2, 0, 1, 2, 45, 130].flatMap((whole) => fractions.map((fraction) => Number((whole + fraction).toFixed(4))));
}

/**
 * Returns the requests whose samples are stored in the file as text. They have every whole number up to 1,000, so that
 * some sample equals a limit in the user's simulator, as in a count of stalls. Each number is also summarised alone, so
 * that a finding can show just that sample.
 */
export function shortLists(): SamplesRequest[] {
  const shuffled = [0, ...shuffledRange(1000, 1)];
  const sorted = shuffled.toSorted((a, b) => a - b);
  const bothSigns = shuffledRange(2600, 1).map((sample) => sample - 1600);
  const lists = [...roundingTies().map((tie) => [tie]), shuffled, sorted, bothSigns, ...listsWithOneOutlier()];
  const singles = sorted.map((sample): SamplesRequest => ({ name: "summarize", samples: [sample], p: 50 }));
  return [...singles, ...lists.flatMap((samples) => requestsForSamples(samples))];
}

/** Returns up to `count` items, evenly spaced through the list. */
export function pickEvenly<T>(items: readonly T[], count: number): T[] {
  return items.filter((_, i) => i % Math.ceil(items.length / count) === 0);
}

/**
 * Records the statistics of some of the program's own runs. In real use its statistics get just such lists, including
 * any sentinel delays ("markers") that stand for dropped messages. `names` are the functions to ask.
 */
export async function recordOwnDelays(recorder: Recorder, runs: readonly Asked[], names: readonly FunctionName[]) {
  // Count 0 and negative delays too: they are common markers, although they need no special handling anywhere else.
  const hasMarker = ({ delays, recorded }: Asked) => delays?.some((x) => isMarker(x, recorded.marker) || x <= 0);
  const lists = [runs.filter(hasMarker), runs.filter((run) => !hasMarker(run))].flatMap((some) => {
    const all = some.flatMap(({ delays }) => (delays?.length ? [[...delays]] : []));
    const [short, long] = [all.filter(({ length }) => length <= 24), all.filter(({ length }) => length > 100)];
    return [...pickEvenly(short, 24), ...pickEvenly(long, 2)];
  });
  // Languages sort NaN to different places. P0.1 and P100 show whether the program's percentile lets NaN through.
  const requests = lists.flatMap((samples) => [
    ...requestsForSamples(samples),
    ...percentileRequests(samples, samples.includes(Number.NaN) ? [0.1, 100] : []),
  ]);
  const questions = requests
    .filter(({ name }) => names.includes(name))
    .map((request) => ({ check: "compare/samples", request: { ...request, anyDepth: true } }));
  const asked = await recorder.askInLimits(questions);

  // Drop a case if its samples have NaN and the function returns NaN for them. The function is not meant for such a
  // list, so no port should have to match it.
  const gaveNaN = questions.filter((_, i) => asked[i].recorded.answer.includes(Number.NaN));
  return asked.filter((_, i) => {
    const { name, samples } = questions[i].request;
    const isSameCall = ({ request }: (typeof questions)[0]) => request.name === name && request.samples === samples;
    return !(samples.includes(Number.NaN) && gaveNaN.some(isSameCall));
  });
}
