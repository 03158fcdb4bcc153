// The runs that a recording has for each value of each extra config field. holcheck does not know what a field means,
// so these runs put its value to the test in each of the usual roles: a limit on a delay, on a pause, or on retries.
import type { FieldValues } from "../check/plan/recording.ts";
import type { Depth } from "../check/report.ts";
import type { ByName, Json } from "../port/named.ts";
import { type SimulateRequest, singleMessageRun } from "../port/request.ts";
import { hasUsualTimes } from "./runs.ts";
import { eachValue, firstValues } from "./values.ts";

/** About half of its messages are lost 64 times in a row. Each has a stream of its own, so that none hides another. */
const VERY_LOSSY_RUN: SimulateRequest = { ...singleMessageRun(1), lossRate: 0.99, count: 40, streams: 40 };

function numbersIn(value: Json): number[] {
  if (typeof value === "number") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(numbersIn) : [];
}

/** Whether sums of this time are free of rounding. If not, a right port that adds in another order may miss a tie. */
function addsExactly(ms: number): boolean {
  return Number.isInteger(1024 * ms);
}

/** Returns runs in which some delay is exactly `target` milliseconds, as for a deadline. */
function runsWithDelay(target: number): SimulateRequest[] {
  if (!addsExactly(target)) return [singleMessageRun(target)];
  // The trip, the timeout and the interval are each one step, so every delay is a whole number of steps.
  const lossy = [2, 4, 2, 4, 8, 2, 4, 8].map((steps, i) => {
    const link = { lossRate: 0.5, rtoFactor: 0.5, intervalMs: target / steps };
    return { ...singleMessageRun(target / steps), ...link, seed: 1 + i, count: 2 + 2 * i };
  });
  return [singleMessageRun(target), ...lossy];
}

/**
 * Returns runs in which the link is idle for exactly `target` milliseconds, and for a little more and less, as for a
 * keepalive. The pause may count from a message's sending, its last attempt, its arrival or its acknowledgement. The
 * trip and the timeout are each one step, so those moments are a whole number of steps apart.
 */
function runsWithPause(target: number): SimulateRequest[] {
  if (!addsExactly(target)) return [];
  // The step differs from run to run. Otherwise a finding would name the RTT as what the failing runs share.
  return [0, 1, 2, 3].flatMap((steps) => {
    const runWith = (stepMs: number): SimulateRequest => ({
      ...singleMessageRun(stepMs),
      rtoFactor: 0.5,
      intervalMs: target + steps * stepMs,
    });
    return [
      { ...runWith(10 + 10 * steps), count: 2 },
      { ...runWith(15 + 10 * steps), count: 16, lossRate: 0.5, seed: 1 + steps },
    ];
  });
}

/** Any number in a value may be a time, in milliseconds or in nanoseconds. These runs tell `>` from `>=` for it. */
function runsAtTimesIn(value: Json, depth: Depth): SimulateRequest[] {
  return [...new Set(numbersIn(value))]
    .filter((number) => number > 0)
    .flatMap((number) => [number, number / 1e6])
    .flatMap((target) => [...runsWithDelay(target), ...runsWithPause(target)])
    .filter((run) => hasUsualTimes(run, depth));
}

/**
 * Returns the runs for every value. If there are other fields, each run comes three times, since one feature may hide
 * or need another: with their first values (usually off), with their last (usually on), and with them unset, to be
 * filled in later at random.
 */
export function runsAtFieldValues(fields: FieldValues, depth: Depth): SimulateRequest[] {
  const lastValues = Object.fromEntries(Object.entries(fields).map(([name, all]) => [name, all[all.length - 1]]));
  const others: ByName[] = Object.keys(fields).length > 1 ? [firstValues(fields), lastValues, {}] : [{}];
  return eachValue(fields).flatMap(([name, value]) => {
    const runs = [...runsAtTimesIn(value, depth), VERY_LOSSY_RUN];
    return others.flatMap((rest) => runs.map((run) => ({ ...run, further: { ...rest, [name]: value } })));
  });
}
