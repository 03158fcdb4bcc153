// The `simulate` requests that are made for a recording. A recording also has the requests of the ordinary checks.
import { LONGEST_RUN } from "../check/checks/cases/large.ts";
import type { Rng } from "../check/checks/cases/rng.ts";
import { typicalRuns, varyField } from "../check/checks/cases/run-edges.ts";
import type { FieldValues } from "../check/plan/recording.ts";
import type { Depth } from "../check/report.ts";
import { maxOrZero } from "../laws/tolerance.ts";
import { rtoOf } from "../model/config.ts";
import { simulate } from "../model/simulate.ts";
import type { ByName } from "../port/named.ts";
import type { SimulateRequest } from "../port/request.ts";
import { firstValues } from "./values.ts";

/**
 * Limits in milliseconds: on a run's RTT, jitter, interval and timeout, and on the time at which it ends. The checks
 * against the book go far beyond these. At such times a modified simulator might loop over ticks for hours, or overflow
 * an int32.
 */
const USUAL_TIMES = { min: 0.01, max: 60_000, end: 1e7 };
export const TIME_LIMITS = { quick: USUAL_TIMES, normal: USUAL_TIMES, deep: { min: 0.01, max: 3_600_000, end: 1e9 } };

const ROUND_NUMBER_RUN_COUNT = 600;
/** The default of `record --runs`. */
export const EVERYDAY_RUN_COUNT: Record<Depth, number> = { quick: 40, normal: 400, deep: 400 };
/** If --runs exceeds EVERYDAY_RUN_COUNT, one in this many of the extra runs has the largest message count. */
const LONG_RUN_PERIOD = 50;
/** Not a power of two, so that a message counter that wraps picks the wrong stream. */
const ODD_STREAM_COUNT = 3;
/**
 * Times between messages, in milliseconds. 60 Hz and 30 Hz come both rounded and unrounded: unrounded, a few frames add
 * up to almost exactly a round timer such as 50 ms, and the order of a port's arithmetic decides whether it fires.
 */
const SEND_INTERVALS = [0, 1, 5, 10, 16.7, 1000 / 60, 33.3, 1000 / 30, 50];

/**
 * On the first three links, delays without jitter are multiples of 1, 10 and 50 ms, so some exactly hit a threshold in
 * the user's simulator, such as 200 ms. The fourth has a factor of 0, which selects the default factor. That default
 * may depend on the extra config fields. The fifth sends all messages at once.
 */
const ROUND_NUMBER_LINKS = [
  { rttMs: 2, rtoFactor: 0.5, intervalMs: 1 },
  { rttMs: 20, rtoFactor: 0.5, intervalMs: 10 },
  { rttMs: 100, rtoFactor: 0.5, intervalMs: 50 },
  { rttMs: 60, rtoFactor: 0, intervalMs: 10 },
  { rttMs: 200, rtoFactor: 2, intervalMs: 0 },
];

/** Whether a run is within TIME_LIMITS, if the book's simulator runs it. */
export function hasUsualTimes(run: SimulateRequest, depth: Depth): boolean {
  const { min, max, end } = TIME_LIMITS[depth];
  const times = [run.rttMs, run.jitterMs, run.intervalMs, rtoOf(run)].map(Math.abs);
  return (
    times.every((time) => time === 0 || (time >= min && time <= max)) &&
    run.count * run.intervalMs + maxOrZero(simulate(run, run.streams)) <= end
  );
}

/**
 * Returns runs of a few messages with round times. A failure against a recording cannot be shrunk, so these give its
 * finding a small case to show. The lists that they cycle through have coprime lengths, to give many combinations.
 */
export function roundNumberRuns(): SimulateRequest[] {
  const runs = Array.from({ length: ROUND_NUMBER_RUN_COUNT }, (_, i): SimulateRequest => {
    const cycle = <T>(values: readonly T[]): T => values[i % values.length];
    const count = cycle([1, 2, 3, 2, 1, 3, 6]);
    return {
      name: "simulate",
      seed: 1 + i,
      lossRate: cycle([0.5, 0.9, 0.5, 0.75, 0, 0.9, 0.5, 0.25, 0.9, 0.5, 0.75]),
      jitterMs: cycle([0, 0, 10]),
      ...cycle(ROUND_NUMBER_LINKS),
      count,
      streams: count > 1 ? cycle([1, 1, 1, 2]) : 1,
    };
  });
  return runs.sort((a, b) => a.count - b.count);
}

function longestCount(depth: Depth): number {
  return Math.min(LONGEST_RUN[depth], LONGEST_RUN.normal);
}

/**
 * Returns random runs with realistic settings. Limits in the user's simulator, such as a send window, are tuned for
 * such runs, and so take effect in them.
 */
export function everydayRuns(total: number, depth: Depth, { integer }: Rng): SimulateRequest[] {
  const oneOf = (values: readonly number[]): number => values[integer(0, values.length - 1)];
  const anyInt64 = (): bigint => (BigInt(integer(-(2 ** 31), 2 ** 31 - 1)) << 32n) + BigInt(integer(0, 2 ** 32 - 1));
  return Array.from({ length: total }, (_, i) => {
    const isLong = i >= EVERYDAY_RUN_COUNT[depth] && i % LONG_RUN_PERIOD === 0;
    // The zeros and negative numbers test the guards: the book reads them as no jitter, factor 2, or one stream.
    return {
      name: "simulate",
      seed: i % 5 === 4 ? anyInt64() : integer(1, 100_000),
      lossRate: integer(1, 50) / 100,
      rttMs: oneOf([integer(5, 100), integer(50, 6000) / 10]),
      jitterMs: integer(1, 20) === 1 ? -5 : oneOf([0, integer(1, 20), integer(1, 1000) / 10]),
      rtoFactor: integer(1, 8) === 1 ? oneOf([0, 0, -1]) : oneOf([1, 1.5, 2, 3]),
      count: isLong ? longestCount(depth) : integer(10, 600),
      intervalMs: oneOf([...SEND_INTERVALS, ...(isLong ? [] : [100, 250])]),
      streams: integer(1, 15) === 1 ? oneOf([0, -1]) : oneOf([1, integer(2, 16)]),
    };
  });
}

/**
 * Returns long runs with ordinary times, since most long runs of the checks have unusual times. Each is at most 4 times
 * the one before, so that holcheck can estimate how long to wait for its answer. The last has a stream for each
 * message, so that no blocking hides a wrong arrival. Each field has its first value, which usually turns its feature
 * off: a feature such as dropping may hide a fault in the rest.
 */
export function longRuns(fields: FieldValues): SimulateRequest[] {
  const runs = typicalRuns(1, [
    ...varyField("count", [8200, 32_800, LONGEST_RUN.normal], { streams: ODD_STREAM_COUNT }),
    { count: LONGEST_RUN.normal, streams: LONGEST_RUN.normal, jitterMs: 0, intervalMs: 0 },
  ]);
  return runs.map((run) => ({ ...run, further: firstValues(fields) }));
}

/**
 * Returns a few runs of the longest size that together have every value of every field, on one stream and on several.
 * `accepted` has combinations of values that the program is known to answer. Except at depth quick, each run simulates
 * nearly two hours.
 */
export function longRunsForEachValue(accepted: readonly ByName[], depth: Depth): SimulateRequest[] {
  const chosen: ByName[] = [];
  const newValuesIn = (values: ByName): number =>
    Object.keys(values).filter((name) => !chosen.some((one) => one[name] === values[name])).length;
  // Greedy set cover: take the combination with the most values that are still missing.
  for (let left = accepted; left.length > 0; left = left.filter((values) => newValuesIn(values) > 0)) {
    chosen.push(left.reduce((best, values) => (newValuesIn(values) > newValuesIn(best) ? values : best)));
  }
  const link = { count: longestCount(depth), intervalMs: 50, lossRate: 0.3 };
  const changes = chosen.flatMap((further) => varyField("streams", [1, ODD_STREAM_COUNT], { ...link, further }));
  return typicalRuns(2, changes);
}
