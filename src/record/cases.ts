// The requests to record: those of the checks that compare, each run with values for the further fields.
import { coveringRows } from "../check/checks/cases/covering.ts";
import { seededDice } from "../check/checks/cases/dice.ts";
import { shuffled } from "../check/checks/cases/sample-edges.ts";
import { Observations } from "../check/checks/observations.ts";
import { auditorOf, CHECKS } from "../check/checks/table.ts";
import { profileOfGo } from "../check/judge/identify.ts";
import { THRESHOLD_ROUNDING } from "../check/judge/threshold.ts";
import { whyLeftOut } from "../check/plan/exclusions.ts";
import type { Plan } from "../check/plan/plan.ts";
import type { Recording } from "../check/plan/recording.ts";
import { comparesNothing } from "../check/report.ts";
import { firstDraws } from "../model/go-random.ts";
import type { Named } from "../port/named.ts";
import type { Request, SimulateRequest } from "../port/request.ts";

export interface Question {
  readonly check: string;
  readonly request: Request;
}

/** A request is stored as text, so longer lists of samples would make up most of the file. */
export const MOST_SAMPLES = 130;
/** A named number may be a P99.9, which only more than 1,000 samples tell from the maximum. */
const LONG_SUMMARIES = [1100, 2300];
/** The round runs of all rows together, and the fewest for one row. */
const ROUND_RUNS = { inAll: 600, least: 8, most: 72 };

/** On the first three links, delays are multiples of 1, 10 and 50, so some are equal to a team's round limits. */
const ROUND_LINKS = [
  { rttMs: 2, rtoFactor: 0.5, intervalMs: 1 },
  { rttMs: 20, rtoFactor: 0.5, intervalMs: 10 },
  { rttMs: 100, rtoFactor: 0.5, intervalMs: 50 },
  { rttMs: 60, rtoFactor: 2, intervalMs: 10 },
  { rttMs: 200, rtoFactor: 2, intervalMs: 0 },
];

/** Rows of values in which every two values of two fields stand together. */
export function rowsOf(fields: Recording["fields"]): Named[] {
  const names = Object.keys(fields);
  if (names.length === 0) return [{}];
  const classes = Object.fromEntries(names.map((name) => [name, fields[name].map(String)]));
  const rows = coveringRows(classes, Math.min(names.length, 2), seededDice(1).roll);
  return rows.map((row) => Object.fromEntries(names.map((name) => [name, Number(row[name])])));
}

/**
 * Runs of round numbers and a few messages, which take the place of shrinking. The lengths of the lists share no
 * factor, so that the values meet in many ways.
 */
function roundRun(i: number): SimulateRequest {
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
}

function roundRuns(rows: readonly Named[]): SimulateRequest[] {
  const length = Math.min(Math.max(Math.floor(ROUND_RUNS.inAll / rows.length), ROUND_RUNS.least), ROUND_RUNS.most);
  // Where there are many rows, each gets few runs. So each row starts elsewhere in the list.
  const all = rows.flatMap((further, row) =>
    Array.from({ length }, (_, i) => ({ ...roundRun((row * length + i) % ROUND_RUNS.most), further })),
  );
  return all.sort((a, b) => a.count - b.count);
}

/** Where the first draw is within rounding of the loss rate without being equal to it, either outcome is right. */
function hangsOnRounding({ seed, lossRate }: SimulateRequest): boolean {
  const gap = Math.abs(firstDraws(seed, 1)[0] - lossRate);
  return gap > 0 && gap <= THRESHOLD_ROUNDING;
}

function isRecordable(request: Request): boolean {
  if (request.name === "simulate") return !hangsOnRounding(request);
  return "samples" in request && request.samples.length <= MOST_SAMPLES;
}

export async function questionsFor({ settings, selection }: Plan, rows: readonly Named[]): Promise<Question[]> {
  const profile = await profileOfGo(settings.depth, settings.seed);
  const context = { settings, selection, profile, seen: new Observations(), restarts: false };
  let runs = 0;
  // Two runs in a row get the same values, since the checks of state send pairs that differ in one field.
  const withRow = (request: Request): Request =>
    request.name === "simulate" ? { ...request, further: rows[Math.floor(runs++ / 2) % rows.length] } : request;
  const more: Record<string, Request[]> = {
    [auditorOf("simulate")]: roundRuns(rows),
    [auditorOf("summarize")]: LONG_SUMMARIES.map((n) => ({ name: "summarize", p: 50, samples: shuffled(n, 1) })),
  };

  const questions: Question[] = [];
  for (const { id, cases } of CHECKS.filter((check) => selection.has(check.id) && !comparesNothing(check.id))) {
    const isSelected = (request: Request): boolean => !whyLeftOut(request, selection.get(id) ?? [], settings);
    for (const request of (more[id] ?? []).filter(isSelected)) questions.push({ check: id, request });
    for (const { request } of cases(context)) {
      if (isRecordable(request) && isSelected(request)) questions.push({ check: id, request: withRow(request) });
    }
  }
  return questions;
}
