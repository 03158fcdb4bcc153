// The runs of a recording, beside those that it takes from the book's checks.

import { LONGEST_RUN } from "../check/checks/cases/large.ts";
import { seededRng } from "../check/checks/cases/rng.ts";
import { typicalRuns, varyField } from "../check/checks/cases/run-edges.ts";
import type { FieldValues } from "../check/plan/recording.ts";
import type { Depth } from "../check/report.ts";
import type { SimulateRequest } from "../port/request.ts";

const ROUND_RUNS = 600;
const EVERYDAY_RUNS: Record<Depth, number> = { quick: 40, normal: 400, deep: 400 };

/**
 * On the first three links, delays are multiples of 1, 10 and 50, so some are equal to a team's round limits. The
 * fourth leaves the factor to its default, which may depend on the team's own fields.
 */
const ROUND_LINKS = [
  { rttMs: 2, rtoFactor: 0.5, intervalMs: 1 },
  { rttMs: 20, rtoFactor: 0.5, intervalMs: 10 },
  { rttMs: 100, rtoFactor: 0.5, intervalMs: 50 },
  { rttMs: 60, rtoFactor: 0, intervalMs: 10 },
  { rttMs: 200, rtoFactor: 2, intervalMs: 0 },
];

/**
 * Runs of round numbers and a few messages. A failure against a recording cannot be shrunk, so these give its finding a
 * small case. The lengths of the lists share no factor, so that their values meet in many ways.
 */
export function roundRuns(): SimulateRequest[] {
  const runs = Array.from({ length: ROUND_RUNS }, (_, i): SimulateRequest => {
    const of = <T>(values: readonly T[]): T => values[i % values.length];
    const count = of([1, 2, 3, 2, 1, 3, 6]);
    return {
      name: "simulate",
      seed: 1 + i,
      lossRate: of([0.5, 0.9, 0.5, 0.75, 0, 0.9, 0.5, 0.25, 0.9, 0.5, 0.75]),
      jitterMs: of([0, 0, 10]),
      ...of(ROUND_LINKS),
      count,
      streams: count > 1 ? of([1, 1, 1, 2]) : 1,
    };
  });
  return runs.sort((a, b) => a.count - b.count);
}

/** Runs like those that a team studies. Its own limits, such as a deadline or a send window, are set for these. */
export function everydayRuns(depth: Depth): SimulateRequest[] {
  const { integer } = seededRng(2);
  const oneOf = (values: readonly number[]): number => values[integer(0, values.length - 1)];
  return Array.from({ length: EVERYDAY_RUNS[depth] }, () => ({
    name: "simulate",
    seed: integer(1, 100_000),
    lossRate: integer(1, 50) / 100,
    rttMs: oneOf([integer(5, 100), integer(50, 6000) / 10]),
    jitterMs: oneOf([0, integer(1, 20), integer(1, 1000) / 10]),
    rtoFactor: integer(1, 10) === 1 ? 0 : oneOf([1, 1.5, 2, 3]),
    count: integer(10, 600),
    intervalMs: oneOf([0, 1, 5, 10, 16.7, 33.3, 50, 100, 250]),
    streams: integer(1, 20) === 1 ? 0 : oneOf([1, integer(2, 16)]),
  }));
}

/**
 * Most long runs of the book's checks have unusual times. These have ordinary ones, and each is at most 4 times the one
 * before. In the last, each message has a stream of its own, so that no wait hides a wrong arrival.
 */
export const LONG_RUNS = typicalRuns(1, [
  ...varyField("count", [8200, 32_800, LONGEST_RUN.normal]),
  { count: LONGEST_RUN.normal, streams: LONGEST_RUN.normal, jitterMs: 0, intervalMs: 0 },
]);

/**
 * The few longest runs would miss most values if they drew them. So run k here has every field at its k-th value, and a
 * field with fewer values starts again. Beyond depth `quick`, such a run lasts nearly two hours.
 */
export function runsForEachValue(fields: FieldValues, depth: Depth): SimulateRequest[] {
  const entries = Object.entries(fields);
  const link = { count: Math.min(LONGEST_RUN[depth], LONGEST_RUN.normal), streams: 1, intervalMs: 50, lossRate: 0.3 };
  const runs = Array.from({ length: Math.max(1, ...entries.map(([, { length }]) => length)) }, (_, k) => ({
    ...link,
    further: Object.fromEntries(entries.map(([name, values]) => [name, values[k % values.length]])),
  }));
  return typicalRuns(2, runs);
}
