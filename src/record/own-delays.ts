// Records `percentile`, `mean` and `summarize` on delays that the recorded program itself has produced. In real use its
// statistics get just such lists, including any value that stands for a dropped message (a "marker", such as NaN).
import { percentileRequests, requestsForSamples } from "../check/checks/cases/sample-edges.ts";
import { isMarker } from "../check/judge/difference.ts";
import type { FunctionName } from "../model/functions.ts";
import type { SamplesRequest } from "../port/request.ts";
import { listsWithTiedShare } from "./lists.ts";
import { type Asked, pickEvenly, type Recorder } from "./recorder.ts";

/** Returns the first marker among a run's delays. 0 and -1 count too, since teams often use them as markers. */
function findMarker({ delays, recorded }: Asked): number | undefined {
  return delays?.find((delay) => isMarker(delay, recorded.marker) || delay === 0 || delay === -1);
}

/** Returns the delays of about 25 runs that have a marker, and of as many that have none. Most are short. */
function chooseLists(runs: readonly Asked[]): number[][] {
  const marked = runs.filter((run) => findMarker(run) !== undefined);
  const lists = [marked, runs.filter((run) => findMarker(run) === undefined)].flatMap((some) => {
    const all = some.flatMap(({ delays }) => (delays?.length ? [[...delays]] : []));
    const [short, long] = [all.filter(({ length }) => length <= 24), all.filter(({ length }) => length > 100)];
    return [...pickEvenly(short, 24), ...pickEvenly(long, 2)];
  });
  // A delay of 0 may be a real one, so prefer any other marker.
  const markers = marked.map((run) => findMarker(run) as number);
  return markers.length > 0 ? [...lists, ...listsWithTiedShare(markers.find((one) => one !== 0) ?? 0)] : lists;
}

/** `runs` are the recorded runs to take delays from, and `names` are the functions to ask. */
export async function recordDelayStats(recorder: Recorder, runs: Asked[], names: readonly FunctionName[]) {
  const requests = chooseLists(runs).flatMap((samples) => {
    // Languages sort NaN to different ends. P0.1 and P100 show whether the program's percentile can return it.
    const extremes = percentileRequests(samples, samples.includes(Number.NaN) ? [0.1, 100] : []);
    return [...requestsForSamples(samples), ...extremes].filter(({ name }) => names.includes(name));
  });
  const check = "compare/samples";
  const asked = await recorder.askInLimits(requests.map((one) => ({ check, request: { ...one, anyDepth: true } })));

  // If a function answers NaN for a list with NaN, it is not meant for that list. Drop all its answers for the list.
  const gaveNaN = requests.filter((_, i) => asked[i].recorded.answer.includes(Number.NaN));
  const isUnfit = ({ name, samples }: SamplesRequest): boolean =>
    samples.includes(Number.NaN) && gaveNaN.some((other) => other.name === name && other.samples === samples);
  return asked.filter((_, i) => !isUnfit(requests[i]));
}
